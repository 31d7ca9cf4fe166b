#include "collision/convex/hull.h"

#include <libqhull_r/libqhull_r.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace rodasolo {
namespace {

constexpr double kMinHullSize = 1e-4;       // m.
constexpr double kMaxHullCoordinate = 1e9;  // m.
constexpr double kMinHullThickness = 1e-4;  // Of its size.

// A hull, by the indices of its points.
struct QhullResult {
  std::vector<uint32_t> vertices;  // Ascending.
  std::vector<std::array<uint32_t, 3>> triangles;
};

// Absent if the points are degenerate. There are triangles only with the option Qt.
std::optional<QhullResult> RunQhull(std::vector<Vec3>& points, std::string command) {
  static_assert(sizeof(Vec3) == 3 * sizeof(coordT));
  // Given no stream for its messages, Qhull prints them.
  std::array<char, 256> discarded;
  FILE* messages = fmemopen(discarded.data(), discarded.size(), "w");
  if (messages == nullptr) return std::nullopt;
  const auto state = std::make_unique<qhT>();
  qhT* qh = state.get();
  qh_zero(qh, messages);
  const absl::Cleanup release = [&] {
    int blocks = 0;
    int bytes = 0;
    qh_freeqhull(qh, False);
    qh_memfreeshort(qh, &blocks, &bytes);
    fclose(messages);
  };
  if (qh_new_qhull(qh, 3, static_cast<int>(points.size()), points[0].data(), False, command.data(),
                   nullptr, messages) != qh_ERRnone) {
    return std::nullopt;
  }
  const auto index_of = [&](const void* vertex) {
    return static_cast<uint32_t>(qh_pointid(qh, static_cast<const vertexT*>(vertex)->point));
  };
  QhullResult result;
  for (const vertexT* vertex = qh->vertex_list; vertex->next != nullptr; vertex = vertex->next) {
    result.vertices.push_back(index_of(vertex));
  }
  std::ranges::sort(result.vertices);
  if (!qh->hasTriangulation) return result;
  for (const facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next) {
    const setelemT* corners = facet->vertices->e;
    auto& [a, b, c] = result.triangles.emplace_back(
        std::array{index_of(corners[0].p), index_of(corners[1].p), index_of(corners[2].p)});
    const Vec3 normal = (points[b] - points[a]).cross(points[c] - points[a]);
    if (normal.dot(Eigen::Map<const Vec3>(facet->normal)) < 0) std::swap(b, c);
  }
  return result;
}

// Sums over the tetrahedra from the origin to each triangle. With corners a, b and c, s = a + b + c
// and volume V, one has the moments  V s / 4  and  V (a aᵀ + b bᵀ + c cᵀ + s sᵀ) / 20.
struct VolumeMoments {
  explicit VolumeMoments(const IndexedMesh& mesh) {
    for (const auto& [a, b, c] : mesh.triangles) {
      Mat3 corners;
      corners << mesh.vertices[a], mesh.vertices[b], mesh.vertices[c];
      const Vec3 sum = corners.rowwise().sum();
      const double part = corners.determinant() / 6;
      volume += part;
      first += part / 4 * sum;
      second += part / 20 * (corners * corners.transpose() + sum * sum.transpose());
    }
  }

  double volume = 0;           // m³.
  Vec3 first = Vec3::Zero();   // m⁴; the integral of x.
  Mat3 second = Mat3::Zero();  // m⁵; the integral of x xᵀ.
};

absl::Status FlatHullError() {
  return absl::InvalidArgumentError(
      " is flat, so it encloses no volume; give it a thickness of at least 1/10,000 of its size");
}

}  // namespace

absl::StatusOr<PlacedHull> ConvexHullOf(std::span<const Vec3> points) {
  if (points.size() < 4 || points.size() > std::numeric_limits<int>::max() / 4) {
    return absl::InvalidArgumentError(absl::StrCat(
        " has ", points.size(), " vertices; a convex hull needs from 4 to 500 million"));
  }
  Eigen::AlignedBox3d bounds;
  for (size_t i = 0; i < points.size(); ++i) {
    if (!(points[i].array().abs() <= kMaxHullCoordinate).all()) {
      return absl::InvalidArgumentError(absl::StrCat(
          " has a vertex, number ", i, ", that is not finite or is beyond 1e9 m; correct it"));
    }
    bounds.extend(points[i]);
  }
  const Vec3 middle = bounds.center();
  const double size = bounds.sizes().maxCoeff();
  if (size < kMinHullSize) {
    return absl::InvalidArgumentError(absl::StrCat(
        " is only ", size, " m across; it must be at least 0.0001 m, so check its scale"));
  }

  // The first run chooses the vertices. From a tetrahedron, it adds the point that is furthest
  // outside (Q9), until there are enough (TA) or only rounding errors are left (W).
  std::vector<Vec3> scaled;
  scaled.reserve(points.size());
  for (const Vec3& point : points) scaled.emplace_back((point - middle) / size);
  const std::optional<QhullResult> chosen =
      RunQhull(scaled, absl::StrCat("qhull Q9 W1e-6 TA", kMaxHullVertices - 4));
  if (!chosen) return FlatHullError();
  std::vector<Vec3> corners;
  for (const uint32_t index : chosen->vertices) corners.push_back(scaled[index]);
  std::optional<QhullResult> hull = RunQhull(corners, "qhull Qt");
  if (!hull) return FlatHullError();

  IndexedMesh mesh{.triangles = std::move(hull->triangles)};
  std::vector<uint32_t> renumbered(corners.size());
  for (const uint32_t index : hull->vertices) {
    renumbered[index] = static_cast<uint32_t>(mesh.vertices.size());
    mesh.vertices.emplace_back(points[chosen->vertices[index]] - middle);
  }
  for (std::array<uint32_t, 3>& triangle : mesh.triangles) {
    for (uint32_t& index : triangle) index = renumbered[index];
  }
  const VolumeMoments moments(mesh);
  if (!(moments.volume > 0)) return FlatHullError();
  const Vec3 centroid = moments.first / moments.volume;
  for (Vec3& vertex : mesh.vertices) vertex -= centroid;
  HullGeometry geometry(std::move(mesh));
  // The centroid is at least a quarter of the thickness from every face.
  if (DistanceTo(geometry, Vec3::Zero()).distance > -kMinHullThickness * size / 4) {
    return FlatHullError();
  }
  return PlacedHull{std::move(geometry), middle + centroid};
}

MassProperties MassPropertiesOf(const Geometry& geometry) {
  // With C the mean of x xᵀ over the solid, the inertia for each kg is  trace(C) I - C.
  const auto from_mean_squares = [](double volume, const Mat3& mean) {
    return MassProperties{volume, mean.trace() * Mat3::Identity() - mean};
  };
  if (const auto* box = std::get_if<BoxGeometry>(&geometry)) {
    return from_mean_squares(8 * box->half_size.prod(),
                             (box->half_size.cwiseAbs2() / 3).asDiagonal());
  }
  if (const auto* sphere = std::get_if<SphereGeometry>(&geometry)) {
    const double radius2 = Square(sphere->radius);
    return from_mean_squares(4 * kPi / 3 * sphere->radius * radius2,
                             radius2 / 5 * Mat3::Identity());
  }
  if (const auto* cylinder = std::get_if<CylinderGeometry>(&geometry)) {
    const double radius2 = Square(cylinder->radius);
    return from_mean_squares(
        2 * kPi * radius2 * cylinder->half_length,
        Vec3(radius2 / 4, radius2 / 4, Square(cylinder->half_length) / 3).asDiagonal());
  }
  const VolumeMoments moments(std::get<HullGeometry>(geometry).mesh());
  return from_mean_squares(moments.volume, moments.second / moments.volume);
}

}  // namespace rodasolo
