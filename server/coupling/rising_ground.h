// A soil may say that its ground moves, and the guards then measure against that ground. So one
// wrong velocity could throw a rover.
#pragma once

#include <span>
#include <vector>

#include "boundary/contact_result.h"

namespace rodasolo {

// The surfaces that a soil last said were rising under one wheel.
struct RisingSurfaces {
  std::vector<Vec3> points;  // m; one of each.
  double dt = 0;             // s since then.
};

// Believes that a surface rises only as fast as the query's own ground does, or as it was seen to
// since the last answer, with a margin too small to throw a wheel. `contacts` are one wheel's, and
// completed; `dt` (s) is theirs. Returns whether it changed any.
bool ClampSurfaceVelocity(const WheelState& wheel, double gravity, double dt,
                          std::span<ContactResult> contacts, RisingSurfaces& memory);

}  // namespace rodasolo
