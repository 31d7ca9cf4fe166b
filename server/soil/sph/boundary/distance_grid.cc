// Samples the distance to a mesh, within a narrow band around its triangles.
#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "soil/sph/boundary/shape.h"

namespace rodasolo::sph {
namespace {

// A particle's centre stays over a cell from the surface, where the distance has its crease.
constexpr double kCellsPerSpacing = 3;
// Spacings. It covers a particle's radius, and how far it and the wheel can close in a substep.
constexpr double kDistanceBand = 1.5;
constexpr double kMaxGridNodes = 2e7;
constexpr double kMaxGridSamples = 1e9;  // Node-triangle pairs; about ten seconds of one core.

using Corners = std::array<Vec3, 3>;

struct GridLayout {
  GridLayout(const IndexedMesh& mesh, double spacing)
      : cell(spacing / kCellsPerSpacing), band(kDistanceBand * spacing) {
    Eigen::AlignedBox3d box(Vec3::Zero());
    for (const Vec3& vertex : mesh.vertices) box.extend(vertex);
    nodes = ((box.sizes().array() + 2 * band) / cell).ceil() + 1;
    corner = box.center().array() - (nodes - 1) * (cell / 2);
  }

  // The nodes within the band of a triangle's bounding box.
  Eigen::AlignedBox3i NodesNear(const Corners& corners) const {
    Eigen::AlignedBox3d box;
    for (const Vec3& point : corners) box.extend(point - corner);
    return {((box.min().array() - band) / cell).ceil().max(0).cast<int>().matrix(),
            ((box.max().array() + band) / cell).floor().min(nodes - 1).cast<int>().matrix()};
  }

  double cell;  // m.
  double band;  // m.
  Eigen::Array3d nodes;
  Vec3 corner;  // m.
};

// `normal` is the triangle's unit normal, or zero if it has no area.
double DistanceToTriangle(const Vec3& point, const Corners& corners, const Vec3& normal) {
  double square = kInfinity;
  for (int k = 0; k < 3; ++k) {
    const Vec3 edge = corners[(k + 1) % 3] - corners[k];
    const Vec3 offset = point - corners[k];
    if (edge.cross(offset).dot(normal) > 0) continue;
    const double along = std::clamp(offset.dot(edge) / (edge.squaredNorm() + 1e-300), 0.0, 1.0);
    square = std::min(square, (offset - along * edge).squaredNorm());
  }
  return square < kInfinity ? std::sqrt(square) : std::abs(normal.dot(point - corners[0]));
}

void AddTriangle(const Corners& corners, const GridLayout& layout, Shape& shape) {
  const Vec3 normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalized();
  const Eigen::AlignedBox3i near = layout.NodesNear(corners);
  for (int z = near.min().z(); z <= near.max().z(); ++z) {
    for (int y = near.min().y(); y <= near.max().y(); ++y) {
      for (int x = near.min().x(); x <= near.max().x(); ++x) {
        float& nearest = shape.data[(z * shape.nodes.y() + y) * shape.nodes.x() + x];
        const Vec3 point = layout.corner + layout.cell * Vec3(x, y, z);
        if (std::abs(normal.dot(point - corners[0])) >= nearest) continue;
        nearest = std::min(nearest, static_cast<float>(DistanceToTriangle(point, corners, normal)));
      }
    }
  }
}

}  // namespace

absl::StatusOr<Shape> DistanceGridOf(const IndexedMesh& mesh, double spacing) {
  const GridLayout layout(mesh, spacing);
  if (!(layout.nodes.prod() <= kMaxGridNodes)) {
    return Invalid(absl::StrFormat(
        "would need a grid of %.3g nodes, and the limit is %.3g; check that the mesh is in metres, "
        "or raise soil.hybrid.spacing from %g m",
        layout.nodes.prod(), kMaxGridNodes, spacing));
  }
  const auto corners_of = [&](const std::array<uint32_t, 3>& triangle) {
    return Corners{mesh.vertices[triangle[0]], mesh.vertices[triangle[1]],
                   mesh.vertices[triangle[2]]};
  };
  double samples = 0;
  for (const auto& triangle : mesh.triangles) {
    samples += (layout.NodesNear(corners_of(triangle)).sizes().array() + 1).cast<double>().prod();
  }
  if (samples > kMaxGridSamples) {
    return Invalid(absl::StrFormat(
        "would need %.3g distance samples, and the limit is %.3g; simplify its %d triangles, or "
        "raise soil.hybrid.spacing from %g m",
        samples, kMaxGridSamples, mesh.triangles.size(), spacing));
  }

  Shape shape{.kind = kGridShape,
              .bounds = {layout.corner.cast<float>(), layout.corner.cast<float>()},
              .nodes = layout.nodes.cast<int>(),
              .cell = static_cast<float>(layout.cell)};
  shape.bounds.max() += ((layout.nodes - 1) * layout.cell).matrix().cast<float>();
  shape.data.assign(shape.nodes.prod(), static_cast<float>(layout.band));
  for (const Vec3& vertex : mesh.vertices) {
    shape.radius = std::max(shape.radius, static_cast<float>(vertex.norm()));
  }
  for (const auto& triangle : mesh.triangles) AddTriangle(corners_of(triangle), layout, shape);
  return shape;
}

uint64_t DistanceGridBytes(const IndexedMesh& mesh, double spacing) {
  const double nodes = GridLayout(mesh, spacing).nodes.prod();
  return nodes <= kMaxGridNodes ? static_cast<uint64_t>(nodes) * sizeof(float) : 0;
}

}  // namespace rodasolo::sph
