// What both sides of the boundary assume of a compliant wheel, beyond its radial stiffness.
#pragma once

#include <cmath>

#include "base/math.h"

namespace rodasolo {

// The deflection, in radii, at which a tyre bottoms out on its rim.
inline constexpr double kMaxTyreDeflection = 0.3;

// The share of the energy of flattening that a tyre loses, unless its scenario gives another.
inline constexpr double kDefaultHysteresis = 0.2;

// N·s/m of the damper with which `mass` (kg) loses the share H of its energy in one bounce on the
// tyre. With the restitution e = √(1 - H):
//   c = 2·ζ·√(k·m),   ζ = -ln e / √(π² + ln² e).
inline double TyreDamping(double stiffness, double hysteresis, double mass) {
  const double decay = -std::log1p(-hysteresis) / 2;
  const double ratio = hysteresis < 1 ? decay / std::sqrt(Square(kPi) + Square(decay)) : 1;
  return 2 * ratio * std::sqrt(stiffness * mass);
}

}  // namespace rodasolo
