// The numerical settings that follow from a wheel and its load when the scenario leaves them out.
//
// Each is dimensionless in the wheel's size, its load and gravity, so two wheels with the same
// shape, Froude number and load over soil weight get the same particles and the same result.
#pragma once

#include "boundary/wheel_state.h"
#include "soil/sph/settings.h"

namespace rodasolo::hybrid {

// m. It divides the width exactly, so the wheel covers the same number of particles wherever it
// stands on the lattice. `radius` and `width` are in m.
double DefaultSpacing(double radius, double width);

// Pa; the Young's modulus that the settings give, or else the default under this wheel. `gravity`
// is in m/s².
double StiffnessUnder(const WheelState& wheel, const Settings& settings, double gravity);

// s; the longest step over which a wheel of this radius (m) is coupled to the particles.
double MaxCouplingStep(double radius, double gravity);

}  // namespace rodasolo::hybrid
