#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "collision/terrain.h"
#include "io/terrain_files/elevation.h"
#include "rodasolo/v1/scenario.pb.h"

namespace rodasolo {

// `scenario` is from a LoadedScenario. Errors have a field path, and warnings start with one.
// `frame` receives the georeference of a terrain that has one.
absl::StatusOr<Terrain> BuildTerrain(const v1::Scenario& scenario,
                                     std::vector<std::string>& warnings,
                                     const ResourceLimits& limits,
                                     std::optional<MapFrame>* frame = nullptr);

// The scaled and positioned grid, with its holes unfilled. Field paths are relative to `message`.
absl::StatusOr<Elevation> LoadHeightfield(const v1::Heightfield& message,
                                          const ResourceLimits& limits);

}  // namespace rodasolo
