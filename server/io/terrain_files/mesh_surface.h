// Makes a height grid from the top of a mesh, so that the mesh can be a soil's surface.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "io/terrain_files/elevation.h"

namespace rodasolo {

// Takes the options `mesh` and `cell`. The grid lies where the mesh does, unless that is in map
// coordinates, when it is centred on the origin. Errors and warnings start with the path.
absl::StatusOr<Elevation> ReadMeshSurface(const std::string& path, const ElevationOptions& options,
                                          const ResourceLimits& limits);

}  // namespace rodasolo
