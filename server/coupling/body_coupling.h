// Couples a body, such as a belly, a blade or a loose rock, to a soil.
//
// A contact with declared slopes becomes a law as it is. The others are summed to one wrench, whose
// slopes are estimated as those of an equivalent wheel: one of the body's size, at its deepest
// point. Unlike a wheel, a body may be pulled down, and its tangential force needs no normal one.

#pragma once

#include <span>
#include <vector>

#include "boundary/body_state.h"
#include "coupling/contact_law.h"
#include "coupling/guards.h"
#include "coupling/tilt_model.h"
#include "coupling/wheel_coupling.h"

namespace rodasolo {

// `size` is the body's bounding radius, in m.
WheelState EquivalentWheel(const BodyState& body, double size);

// Appends the laws of the body's completed, soft contacts, with their guards' limits. No force
// exceeds `max_force` (N).
void LinearizeBody(const BodyState& body, double size, WheelContacts contacts,
                   const Substep& substep, double max_force, WheelCoupling& coupling,
                   TiltModel& tilt, std::vector<ContactLaw>& laws);

// The lift guard for a body's tangential forces, which may point upward. If they lift it faster
// than the normal force could, the law becomes passive. Returns whether it changed.
bool LimitShearLift(std::span<const double, kBodyForces> impulse,
                    std::span<const double, kBodyForces> next_velocity, double gravity,
                    ContactLaw& law);

// Limits how deep a body may be inside a rigid surface that the soil reports, and so how fast it is
// pushed out. Returns whether it did.
bool LimitRigidDepth(const BodyState& body, double size, Ground& surface);

}  // namespace rodasolo
