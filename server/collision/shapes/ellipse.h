// A cylinder's rim, seen at an angle.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/math.h"

namespace rodasolo {

// Projected along an edge, the edge is a point and a rim is an ellipse with these semi-axes. A
// point of the rim is given as (cos, sin) of its angle from the major axis.
struct Ellipse {
  Vec2 Outward(const Vec2& unit) const {
    return Vec2(minor * unit.x(), major * unit.y()).normalized();
  }

  // The closest point is (a / (t + spread), b / t), with t the Lagrange multiplier plus minor², and
  // must have length 1. Newton's method on the reciprocal of that length converges monotonically.
  Vec2 ClosestPoint(const Vec2& point) const {
    const double a = major * point.x();
    const double b = std::copysign(std::max(std::abs(minor * point.y()), 1e-30), point.y());
    const double spread = Square(major) - Square(minor);
    double t = std::max(std::abs(b), std::abs(a) - spread);
    Vec2 unit;
    for (int iteration = 0; iteration < 64; ++iteration) {
      const Vec2 inverse(1 / (t + spread), 1 / t);
      unit = Vec2(a, b).cwiseProduct(inverse);
      const double length2 = unit.squaredNorm();
      if (length2 < 1 + 1e-13) break;
      t += (std::sqrt(length2) - 1) * length2 / unit.cwiseAbs2().dot(inverse);
    }
    return unit;
  }

  // Where a point would leave the ellipse as it moved against `up`, if it ever would.
  std::optional<Vec2> Exit(const Vec2& point, const Vec2& up) const {
    const Vec2 at(point.x() / major, point.y() / minor);
    const Vec2 along = Vec2(up.x() * minor, up.y() * major).normalized();
    const Vec2 aside(-along.y(), along.x());
    const double offset = at.dot(aside);
    if (std::abs(offset) >= 1) return std::nullopt;
    const double half_chord = std::sqrt(1 - offset * offset);
    if (at.dot(along) + half_chord <= 0) return std::nullopt;
    return offset * aside - half_chord * along;
  }

  double major;
  double minor;
};

}  // namespace rodasolo
