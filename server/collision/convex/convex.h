// Any convex shape with its pose, for the collision of two of them.
#pragma once

#include <cmath>
#include <cstdint>

#include "base/math.h"

namespace rodasolo {

class Polyhedron;

struct Convex {
  enum class Kind : uint8_t { kSphere, kBox, kCylinder, kHull };

  static Convex Box(const Vec3& center, const Mat3& axes, const Vec3& half_size) {
    return {Kind::kBox, center, axes, half_size, half_size.norm()};
  }

  static Convex Cylinder(const Vec3& center, const Mat3& axes, double radius, double half_length) {
    const Vec3 half_size(radius, radius, half_length);
    return {Kind::kCylinder, center, axes, half_size, half_size.tail<2>().norm()};
  }

  // Of a cylinder.
  Vec3 axis() const { return axes.col(2); }
  double rim_radius() const { return half_size.x(); }
  double half_length() const { return half_size.z(); }

  // Its furthest point along a unit direction.
  Vec3 Furthest(const Vec3& direction) const;

  Kind kind = Kind::kSphere;
  Vec3 center = Vec3::Zero();     // m.
  Mat3 axes = Mat3::Identity();   // Its columns are the shape's axes.
  Vec3 half_size = Vec3::Zero();  // m, of a box or a cylinder.
  double radius = 0;              // m, of its bounding sphere.
  const Polyhedron* hull = nullptr;
};

// The axis along which a shape and an obstacle are furthest apart. Along a unit vector n, their gap
// is  s(n) = min n · a - max n · b,  over the shape's points a and the obstacle's b. The greatest s
// is their distance or, if it is negative, their depth of penetration.
struct Separation {
  Vec3 normal = Vec3::UnitZ();   // Unit, out of the obstacle.
  double gap = -kInfinity;       // m.
  Vec3 on_shape = Vec3::Zero();  // m; the obstacle's point is at on_shape - gap · normal.
};

}  // namespace rodasolo
