// The tangential forces, which build with displacement and so hold a wheel at rest.
//
// Janosi's τ = τmax (1 − exp(−j / K)) solves dτ = (τmax − τ) dj / K. Traction, side force and the
// steering moment relax to their steady values in the same way, where L is half the contact length:
//   dF/dt = (Fsteady − F) (sliding speed / K + rolling speed / L)
// Rolling resistance is a spring that yields at its steady value.
#pragma once

#include "boundary/contact_result.h"
#include "soil/bekker/steady.h"

namespace rodasolo {

// Forces as ratios to the normal force, in the contact's axes.
struct ShearState {
  double traction = 0;
  double side = 0;
  double resistance = 0;       // Along the heading.
  double resistance_gain = 1;  // The steady resistance, over the estimate from the entry angle.
  double twist = 0;            // m; the moment that resists steering.
};

class JanosiShear {
 public:
  // `load` (N) is the wheel's. `arc` is for travel along `sign` (±1) times the heading. `depths`
  // are of the rim below the soil ahead of the hub, then behind it. `twist_rate` (rad/s) is how
  // fast the wheel is steered.
  JanosiShear(const Material& soil, const WheelState& wheel, const ArcLoads& arc, double load,
              double sign, const Vec2& depths, const WheelSpeeds& speeds, double twist_rate);

  ShearState Steady() const;
  // After `dt` at these speeds.
  ShearState Advance(const ShearState& grip, double dt) const;
  // The forces over the coming step, and their slopes and limits.
  SteadyLoads Loads(const ShearState& grip, double normal, double dt,
                    ContactResponse& response) const;

 private:
  // The share of the gap to its steady value that a force closes in one step, at `rate` (1/s).
  double Relaxation(double rate, double dt) const;
  // The relaxed gain. It scales both bounds, so it is clamped at 0 even for a restored state.
  double ResistanceGain(const ShearState& grip, double share) const;

  const WheelState& wheel_;
  WheelSpeeds speeds_;
  ShearState steady_;
  Vec2 resistances_;  // Estimates, for travel ahead and behind.
  Vec2 tractions_;    // The minimum and the maximum.
  double max_side_;
  double side_slope_;    // s/m; of the steady side force, by bulldozing and climbing.
  double build_length_;  // m over which a locked wheel's shear builds.
  double rate_;          // 1/s; the present relaxation rate.
  double lag_;           // s; damping over stiffness.
  double yield_length_;  // m that the resistance would take to reach the normal force.
  double yield_lag_;
  double twist_arm_;   // m; the mean distance of the contact patch from its middle.
  double twist_rate_;  // 1/s; the steering moment's relaxation rate.
};

// Sets an axis to `force - per_speed × next speed`, and returns its force at the present `speed`.
// The slope is reported as damping as far as that keeps the force in [low, high], so that a caller
// that ignores slopes is damped too.
double SetLine(double force, double per_speed, double speed, double low, double high, double dt,
               AxisResponse& axis);

}  // namespace rodasolo
