#include "collision/convex/convex.h"

#include "collision/convex/polyhedron.h"

namespace rodasolo {

Vec3 Convex::Furthest(const Vec3& direction) const {
  if (kind == Kind::kSphere) return center + radius * direction;
  const Vec3 local = axes.transpose() * direction;
  if (kind == Kind::kHull) return center + axes * hull->corners()[hull->FurthestCorner(local)];
  Vec3 point(std::copysign(half_size.x(), local.x()), std::copysign(half_size.y(), local.y()),
             std::copysign(half_size.z(), local.z()));
  if (kind == Kind::kCylinder) {
    const double radial = local.head<2>().norm();
    point.head<2>() =
        radial > 1e-15 ? Vec2(local.head<2>() * (rim_radius() / radial)) : Vec2(rim_radius(), 0);
  }
  return center + axes * point;
}

}  // namespace rodasolo
