#include "soil/bekker/bodies/facets.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace rodasolo::bekker {
namespace {

constexpr double kFacetCells = 4;  // A facet's side, in cells of the map.
constexpr int kMaxSlices = 8;      // Along each axis. It bounds the cost of a large body.
constexpr int kSphereSectors = 16;

// Even, so that a box's facets do not straddle its middle.
int SliceCount(double length, double cell) {
  if (length < cell) return 1;
  return 2 * static_cast<int>(
                 std::clamp(std::ceil(length / (2 * kFacetCells * cell)), 1.0, kMaxSlices / 2.0));
}

// From 0 to π. The steps start small, so that a shallow contact still spans several.
std::vector<double> GradedAngles() {
  constexpr double kFirst = 0.015;  // rad.
  constexpr double kGrowth = 0.35;
  constexpr double kMaxStep = 0.3;  // rad.
  std::vector<double> angles = {0, kFirst};
  while (angles.back() < kPi - 1.5 * kMaxStep) {
    angles.push_back(angles.back() + std::min(kGrowth * angles.back(), kMaxStep));
  }
  angles.push_back(kPi);
  return angles;
}

class FacetBuilder {
 public:
  FacetBuilder(FacetMesh& mesh, const Geometry& geometry, double cell)
      : mesh_(mesh), tolerance_(1e-9 * BoundingRadius(geometry)) {
    for (int axis = 0; axis < 3; ++axis) {
      low_[axis] = SupportPoint(geometry, -Vec3::Unit(axis))[axis];
      size_[axis] = SupportPoint(geometry, Vec3::Unit(axis))[axis] - low_[axis];
      slices_[axis] = SliceCount(size_[axis], cell);
    }
  }

  void operator()(const BoxGeometry& box) {
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 u = box.half_size.cwiseProduct(Vec3::Unit((axis + 1) % 3));
      const Vec3 v = box.half_size.cwiseProduct(Vec3::Unit((axis + 2) % 3));
      for (const double sign : {-1.0, 1.0}) {
        const Vec3 middle = sign * box.half_size.cwiseProduct(Vec3::Unit(axis));
        Slice({{middle - u - v}, {middle + u - v}, {middle + u + v}, {middle - u + v}});
      }
    }
  }

  void operator()(const HullGeometry& hull) {
    const std::vector<Vec3>& points = hull.mesh().vertices;
    for (const auto& [a, b, c] : hull.mesh().triangles) {
      Slice({{points[a]}, {points[b]}, {points[c]}});
    }
  }

  void operator()(const SphereGeometry& sphere) {
    constexpr double kSector = 2 * kPi / kSphereSectors;
    // Each ring's polygon has the area of its circle.
    const double ring_scale = std::sqrt(kSector / std::sin(kSector));
    const auto at = [&](double polar, int sector) {
      const double ring = ring_scale * std::sin(polar);
      const double around = kSector * (sector % kSphereSectors);
      return PolygonCorner{
          sphere.radius * Vec3(ring * std::cos(around), ring * std::sin(around), -std::cos(polar))};
    };
    const std::vector<double> angles = GradedAngles();
    for (size_t i = 1; i < angles.size(); ++i) {
      for (int j = 0; j < kSphereSectors; ++j) {
        Add({at(angles[i - 1], j), at(angles[i - 1], j + 1), at(angles[i], j + 1),
             at(angles[i], j)},
            1, true);
      }
    }
  }

  void operator()(const CylinderGeometry& cylinder) {
    const std::vector<double> angles = GradedAngles();
    for (size_t i = 1; i < angles.size(); ++i) {
      const double step = angles[i] - angles[i - 1];
      for (const double sign : {-1.0, 1.0}) {
        const auto strip = [&](const Vec2& from, const Vec2& to) {  // Each is (radius, z).
          const auto at = [&](const Vec2& place, double angle) {
            return PolygonCorner{
                Vec3(place.x() * std::cos(angle), sign * place.x() * std::sin(angle), place.y())};
          };
          const bool is_side = from.x() == to.x();
          Add({at(from, angles[i - 1]), at(from, angles[i]), at(to, angles[i]),
               at(to, angles[i - 1])},
              is_side ? 1 : step / std::sin(step), is_side);
        };
        const double r = cylinder.radius;
        for (int k = 0; k < slices_[2]; ++k) strip({r, Boundary(2, k)}, {r, Boundary(2, k + 1)});
        for (const double z : {-cylinder.half_length, cylinder.half_length}) {
          strip({0, z}, {r / 2, z});
          strip({r / 2, z}, {r, z});
        }
      }
    }
  }

 private:
  double Boundary(int axis, int slice) const {
    return low_[axis] + size_[axis] * slice / slices_[axis];
  }

  // Cuts a polygon along the grid of slices, from this axis on.
  void Slice(Polygon polygon, int axis = 0) {
    if (axis == 3) return Add(polygon, 1, false);
    const auto along = [&](const PolygonCorner& corner) { return corner.point[axis]; };
    for (int k = 1; k < slices_[axis]; ++k) {
      const auto [low, high] = std::ranges::minmax(polygon, {}, along);
      const double boundary = Boundary(axis, k);
      if (boundary < along(low) + tolerance_ || boundary > along(high) - tolerance_) continue;
      if (along(high) - along(low) < 0.5 * size_[axis] / slices_[axis]) break;
      for (PolygonCorner& corner : polygon) corner.depth = boundary - along(corner);
      Slice(Immersed(polygon), axis + 1);
      for (PolygonCorner& corner : polygon) corner.depth = -corner.depth;
      polygon = Immersed(polygon);
    }
    Slice(polygon, axis + 1);
  }

  void Add(const Polygon& polygon, double area_scale, bool is_round) {
    Vec3 normal = Vec3::Zero();
    for (size_t i = 2; i < polygon.size(); ++i) {
      const Vec3& first = polygon[0].point;
      normal += (polygon[i - 1].point - first).cross(polygon[i].point - first);
    }
    if (!(normal.norm() > 1e6 * Square(tolerance_))) return;
    normal *= std::copysign(1 / normal.norm(), normal.dot(polygon[0].point));
    mesh_.facets.push_back({normal, area_scale, is_round,
                            static_cast<uint32_t>(mesh_.corners.size()),
                            static_cast<uint32_t>(polygon.size())});
    for (const PolygonCorner& corner : polygon) {
      const Vec3 key = corner.point / tolerance_;
      const auto [entry, is_new] = indices_.try_emplace(
          {std::llround(key.x()), std::llround(key.y()), std::llround(key.z())},
          static_cast<uint32_t>(mesh_.vertices.size()));
      if (is_new) mesh_.vertices.push_back(corner.point);
      mesh_.corners.push_back(entry->second);
    }
  }

  FacetMesh& mesh_;
  double tolerance_;  // m; nearer points are one vertex.
  Vec3 low_;          // m; the corner of the bounding box.
  Vec3 size_;         // m.
  std::array<int, 3> slices_;
  absl::flat_hash_map<std::array<int64_t, 3>, uint32_t> indices_;
};

}  // namespace

FacetMesh::FacetMesh(const Geometry& geometry, double cell) {
  std::visit(FacetBuilder(*this, geometry, cell), geometry);
  for (const Vec3& vertex : vertices) bounds.extend(vertex);
}

// Sutherland and Hodgman's algorithm.
Polygon Immersed(const Polygon& polygon) {
  Polygon part;
  const PolygonCorner* last = &polygon.back();
  for (const PolygonCorner& corner : polygon) {
    if ((last->depth > 0) != (corner.depth > 0)) {
      const double share = last->depth / (last->depth - corner.depth);
      part.push_back({last->point + share * (corner.point - last->point), 0});
    }
    if (corner.depth > 0) part.push_back(corner);
    last = &corner;
  }
  return part;
}

// Over a triangle, two linear functions have ∫ f g dA = A (Σ f g + Σ f Σ g) / 12.
PolygonMoments::PolygonMoments(const Polygon& polygon, const Vec3& normal, double area_scale) {
  for (size_t i = 2; i < polygon.size(); ++i) {
    const auto& [a, za] = polygon[0];
    const auto& [b, zb] = polygon[i - 1];
    const auto& [c, zc] = polygon[i];
    const double part = area_scale * std::abs((b - a).cross(c - a).dot(normal)) / 2;
    const double depths = za + zb + zc;
    const Vec3 points = a + b + c;
    area += part;
    volume += part / 3 * depths;
    squares += part / 12 * (za * za + zb * zb + zc * zc + depths * depths);
    area_moment += part / 3 * points;
    volume_moment += part / 12 * (za * a + zb * b + zc * c + depths * points);
  }
}

}  // namespace rodasolo::bekker
