// A ray, and the first surface that it has met so far.
#pragma once

#include <cstdint>

#include "base/math.h"

namespace rodasolo {

struct Ray {
  // Takes a surface at `at` (m) as the first, if it is. `outward` is its unit normal.
  bool Offer(double at, const Vec3& outward, uint64_t index) {
    if (at < start || at >= end || outward.z() < min_cos_slope) return false;
    end = at;
    normal = outward;
    feature = index;
    return true;
  }

  Vec3 origin;
  Vec3 direction;    // Unit.
  double start = 0;  // m from the origin.
  double end = 0;    // m from the origin; at the first surface, once there is one.
  double min_cos_slope = -1;
  Vec3 normal = Vec3::Zero();  // Of that surface; it faces the ray.
  uint64_t feature = 0;
};

}  // namespace rodasolo
