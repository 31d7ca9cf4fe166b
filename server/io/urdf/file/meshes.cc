#include "io/urdf/file/meshes.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "base/error.h"

namespace rodasolo {

bool UrdfMeshes::IsGltfShape(const UrdfShape& shape) {
  return absl::EndsWithIgnoreCase(shape.mesh, ".gltf") ||
         absl::EndsWithIgnoreCase(shape.mesh, ".glb");
}

absl::StatusOr<v1::Mesh> UrdfMeshes::HullOf(const UrdfShape& shape) {
  if (!stopped_.ok()) return stopped_;
  const auto [entry, is_new] = paths_.try_emplace(shape.mesh);
  if (is_new) entry->second = source_.Find(shape.mesh);
  const std::optional<std::string>& path = entry->second;
  if (!path) return absl::NotFoundError("not found");
  // ROS's tools take a DAE file's unit, but ignore its up axis.
  absl::StatusOr<v1::Mesh> hull =
      hulls_.Read(*path, {.y_is_up = gltf_is_y_up_ && IsGltfShape(shape)}, limits_);
  if (!hull.ok()) {
    const absl::string_view cause = absl::StripPrefix(hull.status().message(), *path);
    absl::Status error(hull.status().code(), absl::StripLeadingAsciiWhitespace(cause));
    if (absl::IsCancelled(error) || absl::IsResourceExhausted(error)) {
      stopped_ = Prefixed(error, shape.mesh, " ");
    }
    return error;
  }
  // Scaling, even unevenly or by a mirror, keeps a hull's vertices on the hull.
  for (int i = 0; i < hull->vertices_size(); ++i) {
    hull->set_vertices(i, hull->vertices(i) * shape.mesh_scale[i % 3]);
  }
  return hull;
}

std::vector<Vec3> UrdfMeshes::PointsOf(const UrdfShape& shape) {
  std::vector<Vec3> points;
  if (shape.kind == UrdfShape::Kind::kSphere) {
    points.emplace_back(Vec3::Zero());
  } else if (shape.kind != UrdfShape::Kind::kMesh) {
    const bool is_box = shape.kind == UrdfShape::Kind::kBox;
    const int sides = is_box ? 4 : 16;
    for (int i = 0; i < sides; ++i) {
      const double angle = 2 * kPi * i / sides;
      const Vec2 rim = is_box ? Vec2(i < 2 ? 1 : -1, i % 2 == 0 ? 1 : -1)
                              : Vec2(std::cos(angle), std::sin(angle));
      for (const double end : {-1, 1}) {
        points.emplace_back(shape.half.cwiseProduct(Vec3(rim.x(), rim.y(), end)));
      }
    }
  } else if (shape.may_be_read) {
    const absl::StatusOr<v1::Mesh> hull = HullOf(shape);
    for (int i = 0; hull.ok() && i < hull->vertices_size(); i += 3) {
      points.emplace_back(hull->vertices().data() + i);
    }
  }
  for (Vec3& point : points) point = shape.center + shape.axes * point;
  // Sums of coordinates near the largest double would overflow.
  std::erase_if(points, [](const Vec3& point) { return !(point.norm() < 1e9); });
  return points;
}

}  // namespace rodasolo
