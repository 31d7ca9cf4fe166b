#include "soil/sph/coupling/collider.h"

#include <algorithm>
#include <functional>

#include "base/error.h"

namespace rodasolo::sph {
namespace {

// The wheels that have a mesh, grouped by equal meshes.
std::vector<std::vector<const WheelShape*>> GroupByMesh(std::span<const WheelShape> wheels) {
  std::vector<std::vector<const WheelShape*>> groups;
  for (const WheelShape& wheel : wheels) {
    if (wheel.mesh == nullptr || wheel.mesh->triangles.empty()) continue;
    const auto same = std::ranges::find_if(groups, [&](const auto& group) {
      const IndexedMesh& other = *group[0]->mesh;
      return &other == wheel.mesh.get() ||
             (other.vertices == wheel.mesh->vertices && other.triangles == wheel.mesh->triangles);
    });
    (same == groups.end() ? groups.emplace_back() : *same).push_back(&wheel);
  }
  return groups;
}

}  // namespace

Colliders CollidersOf(std::span<const ColliderShape> bodies) {
  Colliders colliders;
  std::map<uint32_t, double> link_areas;
  for (const ColliderShape& body : bodies) {
    Collider collider{body, ShapeOf(body.geometry), BoundsAt(body.geometry, {}).sizes()};
    std::ranges::sort(collider.extents, std::greater());
    link_areas[body.link] += collider.extents[0] * collider.extents[1];
    colliders.emplace(body.id, std::move(collider));
  }
  for (auto& [id, collider] : colliders) collider.link_area = link_areas[collider.link];
  return colliders;
}

Eigen::AlignedBox3d BoundsAt(const Geometry& geometry, const Motion& pose) {
  const Mat3 axes = pose.orientation.matrix();
  Eigen::AlignedBox3d bounds;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double sign : {-1, 1}) {
      bounds.extend(pose.position + axes * SupportPoint(geometry, sign * axes.row(axis)));
    }
  }
  return bounds;
}

absl::StatusOr<WheelMeshes> WheelMeshesOf(std::span<const WheelShape> wheels, double spacing) {
  WheelMeshes meshes;
  for (const std::vector<const WheelShape*>& group : GroupByMesh(wheels)) {
    absl::StatusOr<Shape> grid = DistanceGridOf(*group[0]->mesh, spacing);
    RODASOLO_RETURN_IF_ERROR(
        Prefixed(grid.status(), "cannot carry wheel \"", group[0]->name, "\": its mesh "));
    const auto mesh = std::make_shared<WheelMesh>(WheelMesh{*std::move(grid)});
    for (const Vec3& vertex : group[0]->mesh->vertices) {
      mesh->tip = std::max(mesh->tip, Vec2(vertex.x(), vertex.z()).norm());
    }
    for (const WheelShape* wheel : group) meshes[wheel->id] = mesh;
  }
  return meshes;
}

uint64_t WheelMeshBytes(std::span<const WheelShape> wheels, double spacing) {
  uint64_t bytes = 0;
  for (const auto& group : GroupByMesh(wheels))
    bytes += DistanceGridBytes(*group[0]->mesh, spacing);
  return bytes;
}

}  // namespace rodasolo::sph
