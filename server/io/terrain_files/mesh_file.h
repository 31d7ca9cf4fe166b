// Reads OBJ, STL, PLY, DAE and glTF files, in double precision.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "collision/mesh/mesh.h"

namespace rodasolo {

struct MeshOptions {
  double scale = 1;  // m in a unit of the file. It multiplies the unit that a DAE file declares.
  // False keeps the file's own axes. Absent: Y for glTF, what a DAE file declares, or else Z.
  std::optional<bool> y_is_up;
};

// What a file says besides its triangles.
struct MeshTraits {
  int up_axis = 2;
  // The step between the 32-bit coordinates of a part that lies far from its origin; otherwise 0.
  double rounding = 0;
};

// In the file's own axes and unit.
struct MeshFile {
  std::vector<Triangle> triangles;
  MeshTraits traits;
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

  // Warns, once for each file that has been read, of lost precision and of ground that stands on
  // its edge. `height` (m) is that of the file's origin, for a fixed body that is not tilted.
  std::vector<std::string> TakeWarnings(const std::string& path, const MeshOptions& options,
                                        std::optional<double> height);

  // How to lay down a file that has been read, if it stands on its edge.
  std::string UpAxisAdvice(const std::string& path) const;

 private:
  std::map<std::string, MeshFile> files_;
  std::map<std::tuple<std::string, double, std::optional<bool>>,
           std::shared_ptr<const TriangleMesh>>
      meshes_;
  std::set<std::string> checked_;
};

}  // namespace rodasolo
