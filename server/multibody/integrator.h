// Semi-implicit Euler:  v' = v + Δv,  q' = q + h·v'.
#pragma once

#include <span>

#include "multibody/kinematics.h"

namespace rodasolo {

// `change` is Δv, and `dt` is h, in s. The kinematics are updated too.
void Integrate(const MultibodyModel& model, std::span<const double> change, double dt,
               MultibodyState& state, Kinematics& kinematics);

// The same for a multibody in free flight under an external `impulse` (N·s). The base moves in a
// straight line during a step while the links swing around it, so the centre of mass drifts. In
// flight its exact path is known, so the drift is removed.
void IntegrateFlight(const MultibodyModel& model, std::span<const double> change,
                     const Vec3& impulse, double dt, MultibodyState& state, Kinematics& kinematics);

}  // namespace rodasolo
