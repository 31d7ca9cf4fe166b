// Puts a soil's map on the terrain. A soil is made without seeing the terrain, so it is given the
// placed map as rows of pixels with a centre and a size. Snapshots keep those, and the
// terrain's georeference, among the soil's files.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/snapshot/soil_files.h"
#include "io/terrain_files/map_frame.h"

namespace rodasolo {

struct SoilOnTerrain {
  std::unique_ptr<Soil> soil;
  std::shared_ptr<const SoilFiles> files;  // All that RemakeSoil needs.
};

// `terrain` is absent if the terrain is not georeferenced.
absl::StatusOr<SoilOnTerrain> MakeSoilOnTerrain(const SoilFactory& soils, const v1::Soil& soil,
                                                const std::optional<MapFrame>& terrain,
                                                std::vector<std::string>& warnings,
                                                const ResourceLimits& limits);

// Makes a snapshot's soil, with its map where it was.
absl::StatusOr<std::unique_ptr<Soil>> RemakeSoil(const SoilFactory& soils, const v1::Soil& soil,
                                                 const SoilFiles& files,
                                                 const ResourceLimits& limits);

// The terrain's georeference, as one of a soil's files, and back.
SoilFiles FilesOfTerrainFrame(const std::optional<MapFrame>& terrain);
std::optional<MapFrame> TerrainFrameIn(const SoilFiles& files);

}  // namespace rodasolo
