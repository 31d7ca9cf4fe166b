// Joint limits, servos, couplings, anti-roll bars and the tilt limit.
#pragma once

#include <span>
#include <vector>

#include "multibody/constraint_builder.h"

namespace rodasolo {

// If `deferred` is given, joints that are unlikely to reach a limit are listed there instead.
void AddJointConstraints(ConstraintBuilder& builder, std::vector<int>* deferred);

// Adds the deferred limits that a solution violates, and returns whether there were any.
bool AddViolatedLimits(ConstraintBuilder& builder, std::span<const double> change,
                       std::vector<int>& deferred);

}  // namespace rodasolo
