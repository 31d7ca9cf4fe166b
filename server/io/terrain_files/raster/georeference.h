// A raster's pixel size, direction and height unit. The caller prepends its path to each message.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "io/terrain_files/raster/raster.h"

namespace rodasolo {

struct Georeference {
  Vec2 across = Vec2::UnitX();  // m east and north, from a pixel to the next in its row.
  Vec2 down = -Vec2::UnitY();   // The same, to the next in its column.
  bool has_size = false;
};

// Metres per unit of height.
double HeightUnit(const Raster& raster, std::vector<std::string>& warnings);

// Evaluated at the window's centre.
absl::StatusOr<Georeference> ReadGeoreference(const Raster& raster, const PixelWindow& window,
                                              const ElevationOptions& options,
                                              std::vector<std::string>& warnings);

// Empty for a null system.
std::string WktOf(const SpatialReference& system);

// `grid` is the window, turned north-up and centred on the origin.
std::optional<MapFrame> FrameOf(const Raster& raster, const PixelWindow& window,
                                const Georeference& reference, const HeightGrid& grid);

// Whether its vertical axis points down.
bool HoldsDepths(const Raster& raster);

// Without it, GDAL drops a coordinate system that a file gives by its code, with no error.
bool HasProjDatabase();

}  // namespace rodasolo
