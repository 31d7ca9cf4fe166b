// Reads a mesh with assimp. A damaged file can make it crash or take all the memory, so it runs in
// a child process.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "collision/mesh/mesh.h"

namespace rodasolo {

// In lower case, with its dot.
std::string ExtensionOf(const std::string& path);
bool IsGltf(const std::string& path);

struct MeshImport {
  std::function<bool(const std::string& path)> may_open;  // The mesh, and each file that it names.
  std::function<void(uint64_t triangles)> begin;
  std::function<void(const Triangle&)> add;  // Transformed to the file's root frame.
};

// Only the child calls this.
absl::Status ImportMesh(const std::string& path, const MeshImport& import);

// In the file's own axes and unit. `path` is absolute, and the caller prepends it to errors.
absl::StatusOr<std::vector<Triangle>> ImportInChildProcess(const std::string& path,
                                                           const ResourceLimits& limits);

}  // namespace rodasolo
