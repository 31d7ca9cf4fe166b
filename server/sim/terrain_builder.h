// From a scenario's terrain to the ground that wheels probe.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "collision/terrain.h"
#include "io/terrain_files/elevation.h"
#include "rodasolo/v1/terrain.pb.h"

namespace rodasolo {

// `message` has been checked against its rules, has its defaults filled in, and has absolute paths.
// Errors and warnings start with the field's path: "terrain.heightfield.file: ...".
absl::StatusOr<Terrain> BuildTerrain(const v1::Terrain& message, std::vector<std::string>& warnings,
                                     const ResourceLimits& limits);

// The grid, scaled and in its place, with its holes still open. Errors start with the field's name.
absl::StatusOr<Elevation> LoadHeightfield(const v1::Heightfield& message,
                                          const ResourceLimits& limits);

}  // namespace rodasolo
