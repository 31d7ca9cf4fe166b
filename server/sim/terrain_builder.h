// Builds the collision terrain that a scenario describes.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "collision/terrain.h"
#include "io/terrain_files/elevation.h"
#include "rodasolo/v1/terrain.pb.h"

namespace rodasolo {

// `message` has been checked against its rules, has its defaults filled in, and has absolute paths.
// Errors have a field path, such as "terrain.heightfield.file", and warnings start with one.
absl::StatusOr<Terrain> BuildTerrain(const v1::Terrain& message, std::vector<std::string>& warnings,
                                     const ResourceLimits& limits);

// Returns the scaled and positioned grid, with its holes unfilled. An error's field path is
// relative to the heightfield, such as "file" or "cell".
absl::StatusOr<Elevation> LoadHeightfield(const v1::Heightfield& message,
                                          const ResourceLimits& limits);

}  // namespace rodasolo
