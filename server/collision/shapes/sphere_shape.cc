#include <cmath>

#include "collision/narrow_phase.h"
#include "collision/shapes/shape.h"

namespace rodasolo {

MapRectangle SphereShape::FootprintNear(const Vec3& normal, double spread) const {
  return {-radius() * normal.head<2>(), Vec2::Constant(radius() * spread)};
}

SupportPoints SphereShape::SupportPointsOn(const Vec3& normal) const {
  SupportPoints support;
  support.points[0] = -radius() * normal;
  support.parts[0] = 0;
  support.count = 1;
  return support;
}

void SphereShape::CollideEdge(const Edge& edge, NarrowPhase& narrow) const {
  Vec3 nearest = edge.start - edge.direction * edge.direction.dot(edge.start);
  if (narrow.one_sided()) {
    // Seen along the edge, lower it until it leaves the circle.
    const Vec3 up = (Vec3::UnitZ() - edge.direction * edge.direction.z()).normalized();
    const double height = nearest.dot(up);
    const double half_chord2 = Square(radius()) - (nearest - height * up).squaredNorm();
    if (half_chord2 > 0) nearest -= up * std::max(0.0, height + std::sqrt(half_chord2));
  }
  const double distance = nearest.norm();
  if (distance == 0) return;
  const Vec3 normal = nearest / -distance;
  if (narrow.AcceptsNormal(edge, normal, ConeTolerance::kNone)) {
    narrow.AddEdgePoint(edge, normal, -radius() * normal, 0);
  }
}

ShapeContact SphereShape::ClosestPoint(const Vec3& point) const {
  const double distance = point.norm();
  const Vec3 normal = distance > 0 ? Vec3(point / -distance) : Vec3::UnitZ();
  return {-radius() * normal, normal, distance - radius()};
}

std::optional<ShapeContact> SphereShape::LowerSurface(const Vec3& point) const {
  const double depth2 = Square(radius()) - point.head<2>().squaredNorm();
  if (depth2 <= 0) return std::nullopt;
  const Vec3 below(point.x(), point.y(), -std::sqrt(depth2));
  const Vec3 normal = below / -radius();
  return ShapeContact{below, normal, (below.z() - point.z()) * normal.z()};
}

bool SphereShape::IsCurvedBetween(const Vec3& first, const Vec3& second) const {
  return (first - second).squaredNorm() > Square(kSameDirection);
}

}  // namespace rodasolo
