// A damaged file can make assimp crash, or take all the memory. So it runs in a child process.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "collision/mesh/mesh.h"

namespace rodasolo {

// The triangles of the file at that absolute path, in its own axes and unit, under the thread's
// limits. Errors continue a sentence that the path starts.
absl::StatusOr<std::vector<Triangle>> ImportInChildProcess(const std::string& path,
                                                           const ResourceLimits& limits);

}  // namespace rodasolo
