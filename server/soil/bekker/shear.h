// The forces along the ground, which build with displacement and so hold a wheel at rest.
//
// Janosi's curve is the solution of dτ = (strength − τ) dj / K. Traction and side force close on
// their steady values by that law, over the distance slid and the distance rolled. Resistance is a
// spring that gives way at the steady value. The moment that resists steering is the side strength
// on the patch's mean arm, and builds by the same law.
#pragma once

#include "boundary/contact_result.h"
#include "soil/bekker/steady.h"

namespace rodasolo {

// Forces over the normal force, in the contact's axes.
struct Grip {
  double traction = 0;
  double side = 0;
  double resistance = 0;       // Along the heading.
  double resistance_gain = 1;  // The steady resistance, over the estimate from the entry angle.
  double twist = 0;            // m; the moment that resists steering.
};

class Shear {
 public:
  // `load` (N) is the wheel's. `arc` is for travel along `way` (±1) times the heading. `depths` are
  // of the rim below the soil ahead of the hub, then behind it. `twist_rate` (rad/s) is how fast
  // the wheel is steered.
  Shear(const Material& soil, const WheelState& wheel, const ArcLoads& arc, double load, double way,
        const Vec2& depths, const WheelSpeeds& speeds, double twist_rate);

  Grip Steady() const;
  // After `dt` at these speeds.
  Grip Advance(const Grip& grip, double dt) const;
  // The forces over the coming step, and their slopes and limits.
  SteadyLoads Answer(const Grip& grip, double normal, double dt, ContactResponse& response) const;

 private:
  // The share of the way to its steady value that a force goes in a step, where it builds at
  // `rate`.
  double Closing(double rate, double dt) const;
  // That share of the way to its steady value. It scales both bounds of the resistance, so it is
  // never negative, whatever a restored grip holds.
  double ResistanceGain(const Grip& grip, double share) const;

  const WheelState& wheel_;
  WheelSpeeds speeds_;
  Grip steady_;
  Vec2 resistances_;  // Estimates, for travel ahead and behind.
  Vec2 tractions_;    // The least and the greatest.
  double most_side_;
  double side_slope_;  // s/m; of the steady side force, by bulldozing and climbing.
  double reach_;       // m; a locked wheel's shear builds over this.
  double rate_;        // 1/s at which it builds now.
  double lag_;         // s; its damping, over its stiffness.
  double give_;        // m that the resistance would take to reach the normal force.
  double give_lag_;
  double twist_arm_;    // m; the mean distance of the contact patch from its middle.
  double twist_build_;  // 1/s at which the twisting moment builds now.
};

// Sets an axis to `force - per_speed × next speed`, within its limits, and returns its force at
// the present `speed`. The slope is given as damping as far as that keeps the force within
// [least, most], so that a caller who reads only the force is damped too.
double SetLine(double force, double per_speed, double speed, double least, double most, double dt,
               AxisResponse& axis);

}  // namespace rodasolo
