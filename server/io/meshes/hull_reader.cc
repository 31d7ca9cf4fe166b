#include "io/meshes/hull_reader.h"

#include <vector>

#include "base/error.h"
#include "collision/convex/hull.h"

namespace rodasolo {

absl::StatusOr<v1::Mesh> HullVerticesOf(std::span<const Vec3> points) {
  RODASOLO_ASSIGN_OR_RETURN(const PlacedHull hull, ConvexHullOf(points));
  v1::Mesh out;
  for (const Vec3& vertex : hull.geometry.mesh().vertices) {
    for (int axis = 0; axis < 3; ++axis) out.add_vertices(vertex[axis] + hull.centroid[axis]);
  }
  return out;
}

const absl::StatusOr<v1::Mesh>& HullReader::Read(const std::string& path,
                                                 const MeshOptions& options,
                                                 const ResourceLimits& limits) {
  const auto [entry, is_new] = hulls_.try_emplace({path, options.scale, options.y_is_up});
  absl::StatusOr<v1::Mesh>& hull = entry->second;
  if (!is_new) return hull;
  const absl::StatusOr<std::vector<Triangle>> triangles =
      files_.ReadTriangles(path, options, limits);
  if (!triangles.ok()) return hull = triangles.status();
  std::vector<Vec3> points;
  points.reserve(3 * triangles->size());
  for (const Triangle& corners : *triangles) {
    points.insert(points.end(), corners.begin(), corners.end());
  }
  hull = HullVerticesOf(points);
  if (!hull.ok()) hull = Prefixed(hull.status(), path);
  return hull;
}

}  // namespace rodasolo
