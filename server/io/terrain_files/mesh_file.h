// Reads OBJ, STL and glTF files.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "collision/mesh/mesh.h"

namespace rodasolo {

struct MeshOptions {
  double scale = 1;             // m in a unit of the file.
  std::optional<bool> y_is_up;  // The default is true only for glTF.
};

bool IsMeshFile(const std::string& path);

// Caches files, and shares one mesh among requests with the same options.
class MeshReader {
 public:
  // Merges all of the file's objects, with Z up. Errors start with the path.
  absl::StatusOr<std::shared_ptr<const TriangleMesh>> Read(const std::string& path,
                                                           const MeshOptions& options,
                                                           const ResourceLimits& limits);

  // The same triangles as the file lists them, with none welded or dropped.
  absl::StatusOr<std::vector<Triangle>> ReadTriangles(const std::string& path,
                                                      const MeshOptions& options,
                                                      const ResourceLimits& limits);

 private:
  std::map<std::string, std::vector<Triangle>> files_;
  std::map<std::tuple<std::string, double, bool>, std::shared_ptr<const TriangleMesh>> meshes_;
};

}  // namespace rodasolo
