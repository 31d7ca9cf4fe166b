#include "collision/convex/hull.h"

namespace rodasolo {

absl::StatusOr<PlacedHull> ConvexHullOf(std::span<const Vec3> /*points*/) {
  return absl::UnimplementedError(" is not supported");
}

MassProperties MassPropertiesOf(const Geometry& geometry) {
  if (const auto* box = std::get_if<BoxGeometry>(&geometry)) {
    const Vec3 squares = box->half_size.cwiseAbs2();
    return {8 * box->half_size.prod(),
            ((Vec3::Constant(squares.sum()) - squares) / 3).asDiagonal()};
  }
  const double radius = BoundingRadius(geometry);
  return {4 * kPi / 3 * radius * Square(radius), 0.4 * Square(radius) * Mat3::Identity()};
}

}  // namespace rodasolo
