// A tyre's flat patch on the particles.
#pragma once

#include <algorithm>

#include "base/math.h"

namespace rodasolo::sph {

// The tread is cut off by a plane that is parallel to the ground. Its deflection δ relaxes toward
// the load F over the radial stiffness k:
//   k δ + C dδ/dt = F
// C is the slope of the soil's force against the sinking speed, so the patch never gives way faster
// than the soil unloads, and the explicit step is stable for any k.
struct Tyre {
  static constexpr double kMaxDeflection = 0.5;  // Radii.

  // Sets `rate` for the next step. The units are N, N/m, N·s/m and s.
  void Relax(double load, double stiffness, double slope, double dt) {
    deflection += rate * dt;
    rate = (load - stiffness * deflection) / (slope + stiffness * dt);
  }

  // Keeps the deflection in its range through a step of `dt` (s), for a wheel of this radius (m).
  void Limit(double radius, double dt) {
    rate = std::clamp(rate, -deflection / dt, (kMaxDeflection * radius - deflection) / dt);
  }

  double deflection = 0;  // m, at the start of the step.
  double rate = 0;        // m/s, during it.
};

}  // namespace rodasolo::sph
