// The limit of a firm soil. A wheel that would sink by microns meets rigid ground, with the soil's
// strength as its friction. The soft contact tends to the same forces, but its spring would be
// shorter than a step's rounding of the hub's path, so the wheel would keep losing its grip.
#pragma once

#include <optional>

#include "boundary/wheel_state.h"
#include "soil/bekker/material.h"

namespace rodasolo {

// The Coulomb coefficient, tan φ + cohesion / contact pressure, if the soil is that hard under the
// weight that the wheel carries. A soil with a fixed shear modulus never is, since it keeps the
// textbook's curve.
std::optional<double> HardGroundFriction(const Material& soil, const WheelState& wheel);

}  // namespace rodasolo
