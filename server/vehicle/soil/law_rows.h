// Copies a contact's impulse laws to its constraint rows, and the solution back.

#pragma once

#include "coupling/contact_law.h"
#include "solver/constraint.h"

namespace rodasolo {

inline void CopyLaws(const ContactLaw& law, ConstraintRow* rows) {
  for (int axis = 0; axis < law.axes.count; ++axis) {
    const auto& [target, impulse_at_target, slope, lower, upper] = law.laws[axis];
    ConstraintRow& row = rows[axis];
    row.target = target;
    row.impulse_at_target = impulse_at_target;
    row.slope = slope;
    row.lower = lower;
    row.upper = upper;
  }
}

// Copies the impulses of a contact's rows into its law. Returns their linear sum (N·s).
inline Vec3 ReadImpulses(const ConstraintRow* rows, ContactLaw& law) {
  Vec3 sum = Vec3::Zero();
  for (int axis = 0; axis < law.axes.count; ++axis) {
    law.impulse[axis] = rows[axis].impulse;
    sum += rows[axis].impulse * law.axes.wrench[axis].force;
    if (rows[axis].mode == ConstraintMode::kFrictionBound && rows[kNormal].impulse > 0) {
      law.guards.Add(Guard::kShear);
    }
  }
  return sum;
}

}  // namespace rodasolo
