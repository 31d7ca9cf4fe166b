#pragma once

#include <vector>

#include "base/math.h"

namespace rodasolo {

// A piecewise linear function through points in ascending order of x. It is constant beyond them.
using Curve = std::vector<Vec2>;

inline double ValueAt(const Curve& curve, double x) {
  if (x <= curve.front().x()) return curve.front().y();
  for (size_t i = 1; i < curve.size(); ++i) {
    const Vec2& from = curve[i - 1];
    const Vec2& to = curve[i];
    if (x < to.x()) return from.y() + (to.y() - from.y()) * (x - from.x()) / (to.x() - from.x());
  }
  return curve.back().y();
}

}  // namespace rodasolo
