#include <cmath>

#include "collision/narrow_phase.h"
#include "collision/shapes/shape.h"

namespace rodasolo {
namespace {

// Parts 0 to 7 are the corners; then come the edges, eight numbers to an axis.
constexpr int kFirstEdgePart = 8;

// The corner furthest along -direction, which is in the box's axes.
int SupportCorner(const Vec3& direction) {
  return (direction.x() < 0 ? 1 : 0) | (direction.y() < 0 ? 2 : 0) | (direction.z() < 0 ? 4 : 0);
}

}  // namespace

Vec3 BoxShape::Corner(int index) const {
  const Vec3 signs(2 * (index & 1) - 1, (index & 2) - 1, (index & 4) / 2.0 - 1);
  return axes_ * signs.cwiseProduct(half_size_);
}

double BoxShape::Support(const Vec3& direction) const {
  return (axes_.transpose() * direction).cwiseAbs().dot(half_size_);
}

MapRectangle BoxShape::FootprintNear(const Vec3& /*normal*/, double /*spread*/) const {
  return {Vec2::Zero(), HalfExtents().head<2>()};
}

SupportPoints BoxShape::SupportPointsOn(const Vec3& normal) const {
  const Vec3 local = axes_.transpose() * normal;
  int face = 0;
  local.cwiseAbs().maxCoeff(&face);
  const int lowest = SupportCorner(local);
  const auto side = [&](int axis) {
    return Vec3(axes_.col(axis) * (half_size_[axis] * (local[axis] < 0 ? 1 : -1)));
  };
  const int first = (face + 1) % 3;
  const int second = (face + 2) % 3;
  const Vec3 middle = side(face);
  const Vec3 sum = side(first) + side(second);
  const Vec3 difference = side(second) - side(first);
  return {{middle + sum, middle + difference, middle - difference, middle - sum},
          {lowest, lowest ^ 1 << first, lowest ^ 1 << second, lowest ^ 1 << first ^ 1 << second},
          4};
}

void BoxShape::CollideEdge(const Edge& edge, NarrowPhase& narrow) const {
  // Most of the ground's edges under a large box are far from all of its own, on the map.
  const Vec3 middle = axes_.transpose() * (edge.start + edge.length / 2 * edge.direction);
  const Vec3 up = axes_.row(2);
  const double reach2 = Square(narrow.MapReach(edge));
  bool is_near_corner = true;
  for (int axis = 0; axis < 3; ++axis) {
    const int first = (axis + 1) % 3;
    const int second = (axis + 2) % 3;
    const double offset = std::abs(middle[first] * up[second] - middle[second] * up[first]);
    const double a = std::abs(half_size_[first] * up[second]);
    const double b = std::abs(half_size_[second] * up[first]);
    const double aside = std::min(std::abs(offset - a - b), std::abs(offset - std::abs(a - b)));
    if (Square(aside) > reach2 * (Square(up[first]) + Square(up[second])) + 1e-18) {
      is_near_corner = false;
      continue;
    }
    const Vec3 across = edge.direction.cross(axes_.col(axis));
    const double skew = across.norm();
    if (skew < 1e-9) continue;
    CollideEdgeWithEdges(edge, axis, across / skew, narrow);
    CollideEdgeWithEdges(edge, axis, across / -skew, narrow);
  }
  if (!is_near_corner) return;
  // A corner can be the nearest to an edge only across a gap.
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 point = Corner(corner);
    const Vec3 apart = point - edge.start - edge.direction * edge.direction.dot(point - edge.start);
    const double gap = apart.norm();
    if (gap < 1e-12 || gap > narrow.margin()) continue;
    const Vec3 normal = apart / gap;
    const bool is_support = normal.dot(point) + Support(normal) < 1e-9;
    if (is_support && narrow.AcceptsNormal(edge, normal, ConeTolerance::kNone)) {
      narrow.AddEdgePoint(edge, normal, point, corner);
    }
  }
}

void BoxShape::CollideEdgeWithEdges(const Edge& edge, int axis, const Vec3& normal,
                                    NarrowPhase& narrow) const {
  if (!narrow.AcceptsNormal(edge, normal, ConeTolerance::kFlat)) return;
  const auto add_edge = [&](int corner) {
    const int start = corner & ~(1 << axis);
    narrow.AddEdgeCrossing(edge, normal, Corner(start) + half_size_[axis] * axes_.col(axis),
                           axes_.col(axis), half_size_[axis], kFirstEdgePart + 8 * axis + start);
  };
  const Vec3 local = axes_.transpose() * normal;
  const int lowest = SupportCorner(local);
  add_edge(lowest);
  // A face that lies along the edge needs a contact at its far side too.
  for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) {
    if (std::abs(local[other]) < 0.2) add_edge(lowest ^ 1 << other);
  }
}

ShapeContact BoxShape::ClosestPoint(const Vec3& point) const {
  const Vec3 local = axes_.transpose() * point;
  int face = 0;
  ShapeContact contact;
  contact.gap = (local.cwiseAbs() - half_size_).maxCoeff(&face);
  if (contact.gap > 1e-12) {
    const Vec3 apart = local.cwiseMax(-half_size_).cwiseMin(half_size_) - local;
    contact.gap = apart.norm();
    contact.normal = axes_ * (apart / contact.gap);
  } else {
    contact.normal = axes_.col(face) * -std::copysign(1.0, local[face]);
  }
  contact.on_shape = point + contact.gap * contact.normal;
  return contact;
}

std::optional<ShapeContact> BoxShape::LowerSurface(const Vec3& point) const {
  const Vec3 local = axes_.transpose() * point;
  double entry = -kInfinity;
  double exit = kInfinity;
  Vec3 normal = Vec3::UnitZ();
  for (int axis = 0; axis < 3; ++axis) {
    const double rise = axes_(2, axis);
    if (std::abs(rise) < 1e-9) {
      if (std::abs(local[axis]) > half_size_[axis]) return std::nullopt;
      continue;
    }
    const double middle = -local[axis] / rise;
    const double half = half_size_[axis] / std::abs(rise);
    exit = std::min(exit, middle + half);
    if (middle - half > entry) {
      entry = middle - half;
      normal = axes_.col(axis) * std::copysign(1.0, rise);
    }
  }
  if (entry > exit) return std::nullopt;
  return ShapeContact{point + Vec3(0, 0, entry), normal, entry * normal.z()};
}

}  // namespace rodasolo
