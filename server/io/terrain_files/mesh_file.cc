#include "io/terrain_files/mesh_file.h"

#include "base/error.h"
#include "io/terrain_files/local_file.h"
#include "io/terrain_files/mesh_import.h"

namespace rodasolo {
namespace {

// The caller prepends the file's path to errors.
absl::StatusOr<std::vector<Triangle>> InMetresWithZUp(const std::vector<Triangle>& in_file,
                                                      double scale, bool y_is_up,
                                                      const ResourceLimits& limits) {
  RODASOLO_RETURN_IF_ERROR(limits.CheckMemory(in_file.size() * kBytesPerTriangle));
  Mat3 transform = Mat3::Identity();
  if (y_is_up) transform << 1, 0, 0, 0, 0, -1, 0, 1, 0;
  transform *= scale;
  std::vector<Triangle> triangles = in_file;
  for (Triangle& triangle : triangles) {
    for (Vec3& corner : triangle) {
      corner = transform * corner;
      if (!(corner.squaredNorm() < 1e30)) return Invalid("has a vertex that is not finite");
    }
  }
  return triangles;
}

}  // namespace

bool IsMeshFile(const std::string& path) {
  return IsGltf(path) || ExtensionOf(path) == ".obj" || ExtensionOf(path) == ".stl";
}

absl::StatusOr<std::shared_ptr<const TriangleMesh>> MeshReader::Read(const std::string& path,
                                                                     const MeshOptions& options,
                                                                     const ResourceLimits& limits) {
  const bool y_is_up = options.y_is_up.value_or(IsGltf(path));
  std::shared_ptr<const TriangleMesh>& mesh = meshes_[{path, options.scale, y_is_up}];
  if (mesh != nullptr) return mesh;
  RODASOLO_ASSIGN_OR_RETURN(const auto triangles, ReadTriangles(path, options, limits));
  auto made = std::make_shared<const TriangleMesh>(triangles);
  if (made->size() == 0)
    return Invalid(path, " has no faces; points and lines cannot be driven on");
  return mesh = std::move(made);
}

absl::StatusOr<std::vector<Triangle>> MeshReader::ReadTriangles(const std::string& path,
                                                                const MeshOptions& options,
                                                                const ResourceLimits& limits) {
  if (!files_.contains(path)) {
    RODASOLO_ASSIGN_OR_RETURN(const std::string local, LocalFile(path, limits));
    if (!IsMeshFile(path)) {
      return Invalid(path, " is not a .obj, .stl, .gltf or .glb file; export it as one of these");
    }
    absl::StatusOr<std::vector<Triangle>> triangles = ImportInChildProcess(local, limits);
    RODASOLO_RETURN_IF_ERROR(Prefixed(triangles.status(), path, " "));
    files_[path] = *std::move(triangles);
  }
  absl::StatusOr<std::vector<Triangle>> triangles =
      InMetresWithZUp(files_[path], options.scale, options.y_is_up.value_or(IsGltf(path)), limits);
  RODASOLO_RETURN_IF_ERROR(Prefixed(triangles.status(), path, " "));
  return triangles;
}

}  // namespace rodasolo
