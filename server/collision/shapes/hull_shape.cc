#include <algorithm>
#include <cmath>

#include "collision/convex/polyhedron.h"
#include "collision/narrow_phase.h"
#include "collision/shapes/shape.h"

namespace rodasolo {
namespace {

// Parts 0 to 15 are for corners, and the rest for edges. Several of each share a number.
int CornerPart(int corner) { return corner % 16; }
int EdgePart(int edge) { return 16 + edge % 16; }

// The cosine of the tilt up to which a face counts as lying along an edge of the ground.
constexpr double kLyingAlong = 0.98;

// rad between normals, beyond which they belong to different facets of a rounded part.
constexpr double kMinFacetAngle = 0.05;

}  // namespace

HullShape::HullShape(const Mat3& axes, const Polyhedron& hull)
    : Shape(hull.radius(), ConeTolerance::kFlat, /*is_symmetric=*/false),
      axes_(axes),
      hull_(hull) {}

Convex HullShape::AsConvex() const {
  return {.kind = Convex::Kind::kHull, .axes = axes_, .radius = radius(), .hull = &hull_};
}

double HullShape::Support(const Vec3& direction) const {
  const Vec3 local = axes_.transpose() * direction;
  return local.dot(hull_.corners()[hull_.FurthestCorner(local)]);
}

Vec3 HullShape::HalfExtents() const {
  const Eigen::AlignedBox3d& bounds = hull_.bounds();
  return ((axes_ * bounds.center()).cwiseAbs() + axes_.cwiseAbs() * bounds.sizes() / 2)
      .cwiseMin(radius());
}

MapRectangle HullShape::FootprintNear(const Vec3& /*normal*/, double /*spread*/) const {
  return {Vec2::Zero(), HalfExtents().head<2>()};
}

SupportPoints HullShape::SupportPointsOn(const Vec3& normal) const {
  const Polyhedron::Features features = hull_.FeaturesToward(axes_.transpose() * -normal);
  SupportPoints support;
  static_assert(std::tuple_size_v<decltype(support.points)> >= Polyhedron::kMaxSupports + 3);
  const auto add = [&](int corner) {
    support.points[support.count] = axes_ * hull_.corners()[corner];
    support.parts[support.count++] = CornerPart(corner);
  };
  add(features.corner);
  for (const int corner : features.face->supports) {
    if (corner != features.corner) add(corner);
  }
  for (const int corner : features.next) {
    if (corner >= 0) add(corner);
  }
  // It may lie on an edge of a face that has more corners than supports.
  const auto [start, end] = features.edge->corners;
  const int other = start == features.corner ? end : start;
  if (support.count < std::ssize(support.points) &&
      std::ranges::count(features.face->supports, other) == 0) {
    add(other);
  }
  return support;
}

void HullShape::CollideEdge(const Edge& edge, NarrowPhase& narrow) const {
  const Vec3 along = axes_.transpose() * edge.direction;
  const Vec3 start = axes_.transpose() * edge.start;
  const Vec3 middle = start + edge.length / 2 * along;
  const Vec3 up = axes_.row(2);
  const double reach = narrow.MapReach(edge);
  for (int i = 0; i < std::ssize(hull_.edges()); ++i) {
    const Polyhedron::Edge& own = hull_.edges()[i];
    const Vec3 apart = own.middle - middle;
    // Most of its edges are far from the ground's, on the map.
    if (apart.squaredNorm() - Square(apart.dot(up)) > Square(own.half_length + reach)) continue;
    const Vec3 aside = up.cross(own.direction);
    if (Square(aside.dot(apart)) > Square(reach) * aside.squaredNorm() + 1e-18) continue;
    const Vec3& first = hull_.faces()[own.faces[0]].normal;
    const Vec3& second = hull_.faces()[own.faces[1]].normal;
    // Seen along the ground's edge, the nearest of the hull's edges is on its silhouette. A face
    // that lies along the ground's edge needs a contact at its far side too.
    const double first_tilt = first.dot(along);
    const double second_tilt = second.dot(along);
    const bool on_silhouette = first_tilt * second_tilt < 0;
    if (!on_silhouette &&
        std::min(Square(first_tilt), Square(second_tilt)) > 1 - Square(kLyingAlong)) {
      continue;
    }
    Vec3 outward = along.cross(own.direction);
    const double skew = outward.norm();
    if (skew < 1e-9) continue;
    const Vec3& level = std::abs(first_tilt) < std::abs(second_tilt) ? first : second;
    outward /= std::copysign(skew, outward.dot(on_silhouette ? Vec3(first + second) : level));
    if (!on_silhouette && outward.dot(level) < kLyingAlong) continue;
    const Vec3 normal = axes_ * -outward;
    if (narrow.AcceptsNormal(edge, normal, ConeTolerance::kFlat)) {
      narrow.AddEdgeCrossing(edge, normal, axes_ * own.middle, axes_ * own.direction,
                             own.half_length, EdgePart(i));
    }
  }

  // A corner can be the nearest to an edge only across a gap.
  for (int i = 0; i < std::ssize(hull_.corners()); ++i) {
    const Vec3& corner = hull_.corners()[i];
    const Vec3 apart = corner - start - along * along.dot(corner - start);
    const double gap2 = apart.squaredNorm();
    if (gap2 < 1e-24 || gap2 > Square(narrow.margin())) continue;
    const Vec3 outward = apart / -std::sqrt(gap2);
    const Vec3 normal = axes_ * -outward;
    if (narrow.AcceptsNormal(edge, normal, ConeTolerance::kNone) && hull_.IsFurthest(i, outward)) {
      narrow.AddEdgePoint(edge, normal, axes_ * corner, CornerPart(i));
    }
  }
}

ShapeContact HullShape::ClosestPoint(const Vec3& point) const {
  const SurfaceDistance nearest = hull_.DistanceTo(axes_.transpose() * point);
  const Vec3 normal = axes_ * -nearest.normal;
  return {point + nearest.distance * normal, normal, nearest.distance};
}

std::optional<ShapeContact> HullShape::LowerSurface(const Vec3& point) const {
  const Vec3 local = axes_.transpose() * point;
  const Vec3 up = axes_.row(2);
  double entry = -kInfinity;
  double exit = kInfinity;
  Vec3 outward = -up;
  for (const Polyhedron::Face& face : hull_.faces()) {
    const double rise = face.normal.dot(up);
    const double room = face.offset - face.normal.dot(local);
    if (std::abs(rise) < 1e-9) {
      if (room < 0) return std::nullopt;
    } else if (rise > 0) {
      exit = std::min(exit, room / rise);
    } else if (room / rise > entry) {
      entry = room / rise;
      outward = face.normal;
    }
    if (entry > exit) return std::nullopt;
  }
  const Vec3 normal = axes_ * -outward;
  return ShapeContact{point + Vec3(0, 0, entry), normal, entry * normal.z()};
}

bool HullShape::IsCurvedBetween(const Vec3& first, const Vec3& second) const {
  return (first - second).squaredNorm() > Square(kMinFacetAngle);
}

}  // namespace rodasolo
