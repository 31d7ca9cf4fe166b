// The default resolution in space and time, and the limits on its cost.
//
// The defaults are dimensionless in the wheel's size, its load and gravity, so wheels with the same
// shape, Froude number and load over soil weight get the same particles and the same result.
#pragma once

#include <span>

#include "absl/status/status.h"
#include "boundary/wheel_state.h"
#include "soil/sph/settings.h"

namespace rodasolo::sph {

// m. It divides the width, so the wheel covers equally many particles wherever it stands.
double DefaultSpacing(double radius, double width);

// Pa; the settings' Young's modulus, or else the default under this wheel.
double StiffnessUnder(const WheelState& wheel, const Settings& settings, double gravity);

// s; the longest step over which a wheel of this radius (m) is coupled to the particles.
double MaxCouplingStep(double radius, double gravity);

// Rejects a step that is too coarse or too costly. Error messages follow "soil hybrid ".
absl::Status CheckCost(std::span<const WheelState> wheels, double dt, double gravity,
                       const Settings& settings);

// Returns 0 above CheckCost's limit on particles, so that its more helpful error is given.
uint64_t BytesNeeded(std::span<const WheelState> wheels, double dt, const Settings& settings);

}  // namespace rodasolo::sph
