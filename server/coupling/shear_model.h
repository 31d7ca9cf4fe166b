// Models a tangential force or a moment f, of a soil that declares no slopes, as a damper:
//   Δ(f / N) = -d Δu
// where N is the normal force and u the velocity along the axis. Friction is proportional to N, so
// the ratio f / N, the grip, is unaffected by changes of load.
#pragma once

#include "coupling/contact_law.h"
#include "coupling/slope_estimator.h"

namespace rodasolo {

// Scales a force to the axis's units: the radius (m) for a moment, and 1 otherwise.
inline double MomentArm(int axis, const WheelState& wheel) {
  return axis >= kTwist ? wheel.radius : 1;
}

struct ShearModel {
  // Updates d from the wheel's total grip. `continues` means that the last answer was loaded too.
  void Update(int axis, const WheelState& wheel, const ContactAxes& axes, double new_grip,
              bool continues);

  // Sets a contact's law along the axis, and tightens its bounds. `repayment` (N or N·m) is added
  // to the soil's force.
  void SetLaw(int axis, const WheelState& wheel, double repayment, const Substep& substep,
              ContactLaw& law) const;

  SlopeEstimator<1> estimator;  // s/m, or m·s/rad.
  double velocity = 0;          // m/s or rad/s, in the last query.
  double grip = 0;              // In the last answer.
};

}  // namespace rodasolo
