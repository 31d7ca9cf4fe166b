// Adaptive substep control. A forward-only soil cannot retry a step, so the error is predicted:
// over a substep h, a force error ΔF leaves errors of h ΔF / 2m in a wheel's speed and h² ΔF / 2m
// in its position. They are limited only where they would persist:
//   - in depth during an impact, since plastic soil keeps the deepest point;
//   - in speed under torque control, since nothing restores it;
//   - under force ripple, whose bounce deepens the rut.
// Other errors decay, so a steady drive on smooth soil takes whole steps.
#pragma once

#include "coupling/wheel_coupling.h"

namespace rodasolo {

// Limits a rover to an average of two queries a step, except during impacts.
struct SubstepBudget {
  // Counts a substep that is this share of a step.
  void Spend(double substep_share);

  double debt = 0;   // Queries in excess of two a step; whole steps pay it off.
  double share = 1;  // Of the last substep.
};

// What the wheels of one rover share.
struct StepContext {
  double step = 0;       // s; a whole one.
  double gravity = 0;    // m/s².
  bool falling = false;  // No wheel bears a load.
  SubstepBudget budget;
};

// Each returns the longest substep (s) that it allows, up to `max_dt`.

// For a wheel whose `ground` is soft soil.
double LimitDepthError(const WheelState& wheel, const WheelCoupling& coupling,
                       const StepContext& context, double max_dt);

// For such a wheel under torque control, whose command has just changed by `torque_change` (N·m).
double LimitSpeedError(const WheelState& wheel, const WheelCoupling& coupling, double torque_change,
                       const StepContext& context, double max_dt);

// Half of a whole `step` (s), for a wheel whose normal force ripples.
double ResolveRipple(const WheelCoupling& coupling, double step, double max_dt);

}  // namespace rodasolo
