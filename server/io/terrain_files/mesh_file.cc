#include "io/terrain_files/mesh_file.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "io/terrain_files/local_file.h"
#include "io/terrain_files/mesh_import.h"

namespace rodasolo {
namespace {

// From the file's axes and unit to metres, with Z up.
Mat3 MeshToWorld(const MeshTraits& traits, const MeshOptions& options) {
  int up_axis = traits.up_axis;
  if (options.y_is_up) up_axis = *options.y_is_up ? 1 : 2;
  Mat3 turn = Mat3::Identity();
  if (up_axis == 0) turn << 0, -1, 0, 0, 0, -1, 1, 0, 0;
  if (up_axis == 1) turn << 1, 0, 0, 0, 0, -1, 0, 1, 0;
  return turn * options.scale;
}

// Ground with the wrong up axis is a broad, thin shape that faces along Y. So is a wall, but a wall
// is plumb and stands on the ground. `height` (m) is that of the file's origin.
bool IsGroundOnItsEdge(const std::vector<Triangle>& triangles, const Mat3& to_world,
                       double height) {
  Bounds bounds;
  double area = 0;
  double facing = 0;   // The area projected along Y.
  double net = 0;      // The same with its sign, which sums to 0 over a closed mesh.
  double leaning = 0;  // The part of `facing` that is not plumb.
  for (Triangle corners : triangles) {
    for (Vec3& corner : corners) {
      corner = to_world * corner;
      bounds.Extend({corner, corner});
    }
    const Vec3 normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    area += normal.norm();
    facing += std::abs(normal.y());
    net += normal.y();
    if (std::abs(normal.z()) > 1e-3 * std::abs(normal.y())) leaning += std::abs(normal.y());
  }
  const Vec3 size = bounds.high - bounds.low;
  if (facing < 0.6 * area || size.y() > 0.5 * std::min(size.x(), size.z())) return false;
  const bool is_sheet = std::abs(net) > 0.5 * facing;
  const bool is_buried = height + bounds.low.z() < -0.25 * size.z();
  const bool is_uneven = leaning > 0.25 * facing;
  return (is_sheet && is_buried && size.z() >= std::max(1.9, size.x() / 4)) ||
         (is_uneven && size.z() >= std::max(8.0, size.x() / 4));
}

}  // namespace

absl::StatusOr<std::shared_ptr<const TriangleMesh>> MeshReader::Read(const std::string& path,
                                                                     const MeshOptions& options,
                                                                     const ResourceLimits& limits) {
  std::shared_ptr<const TriangleMesh>& mesh = meshes_[{path, options.scale, options.y_is_up}];
  if (mesh != nullptr) return mesh;
  RODASOLO_ASSIGN_OR_RETURN(const auto triangles, ReadTriangles(path, options, limits));
  auto made = std::make_shared<const TriangleMesh>(triangles);
  if (made->size() == 0) return Invalid(path, " has no faces with any area");
  return mesh = std::move(made);
}

absl::StatusOr<std::vector<Triangle>> MeshReader::ReadTriangles(const std::string& path,
                                                                const MeshOptions& options,
                                                                const ResourceLimits& limits) {
  if (!files_.contains(path)) {
    RODASOLO_ASSIGN_OR_RETURN(const std::string local, LocalFile(path, limits));
    if (!IsMeshFile(path)) {
      return Invalid(path, " is not a .obj, .stl, .ply, .dae, .gltf or .glb file; ",
                     "export it as one of these");
    }
    absl::StatusOr<MeshFile> file = ImportInChildProcess(local, limits);
    RODASOLO_RETURN_IF_ERROR(Prefixed(file.status(), path, " "));
    files_[path] = *std::move(file);
  }
  const MeshFile& file = files_[path];
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(limits.CheckMemory(file.triangles.size() * kBytesPerTriangle), path, " "));
  const Mat3 to_world = MeshToWorld(file.traits, options);
  std::vector<Triangle> triangles = file.triangles;
  for (Triangle& triangle : triangles) {
    for (Vec3& corner : triangle) {
      corner = to_world * corner;
      if (!(corner.squaredNorm() < 1e30)) return Invalid(path, " has a vertex that is not finite");
    }
  }
  return triangles;
}

std::vector<std::string> MeshReader::TakeWarnings(const std::string& path,
                                                  const MeshOptions& options,
                                                  std::optional<double> height) {
  if (!checked_.insert(path).second) return {};
  const MeshFile& file = files_.at(path);
  std::vector<std::string> warnings;
  constexpr double kVisibleRounding = 5e-4;  // m.
  if (const double step = file.traits.rounding * options.scale; step > kVisibleRounding) {
    warnings.push_back(absl::StrFormat(
        "%s stores 32-bit coordinates far from its origin, so they are rounded to %.2g m and "
        "slopes become stairs; export it again near its origin, or as OBJ",
        path, step));
  }
  if (height && !options.y_is_up &&
      IsGroundOnItsEdge(file.triangles, MeshToWorld(file.traits, options), *height)) {
    warnings.push_back(
        absl::StrCat(path, " looks like ground that stands on its edge; ", UpAxisAdvice(path)));
  }
  return warnings;
}

std::string MeshReader::UpAxisAdvice(const std::string& path) const {
  return files_.at(path).traits.up_axis == 1
             ? "set mesh_up: z if the file is Z-up, or mesh_up: y to keep it as it is"
             : "set mesh_up: y if the file is Y-up, or mesh_up: z to keep it as it is";
}

}  // namespace rodasolo
