// A damaged file can make assimp crash, or take all the memory. So it runs in a child process.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "collision/mesh/mesh.h"

namespace rodasolo {

// Returns the triangles in the file's own axes and unit. `path` is absolute, and the caller
// prepends it to errors.
absl::StatusOr<std::vector<Triangle>> ImportInChildProcess(const std::string& path,
                                                           const ResourceLimits& limits);

}  // namespace rodasolo
