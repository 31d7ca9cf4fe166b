// Lines up a georeferenced map of classes with a terrain.
#pragma once

#include "io/terrain_files/raster/raster.h"

namespace rodasolo {

// `pixels` are all of the raster's. Returns the classes that lie over the terrain, on a grid in the
// world frame, or nothing if the map does not reach the terrain.
absl::StatusOr<std::optional<HeightGrid>> PlaceOnTerrain(const Raster& raster,
                                                         const HeightGrid& pixels,
                                                         const MapFrame& terrain,
                                                         const ResourceLimits& limits);

// m, world frame. Absent if it cannot be expressed in the terrain's coordinate system.
std::optional<Vec2> CenterOnTerrain(const Raster& raster, const MapFrame& terrain);

}  // namespace rodasolo
