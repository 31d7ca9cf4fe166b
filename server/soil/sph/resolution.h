// The default resolution in space and time, and the limits on its cost.
//
// The defaults are dimensionless in the wheel's size, its load and gravity, so wheels with the same
// shape, Froude number and load over soil weight get the same particles and the same result.
#pragma once

#include <span>

#include "absl/status/status.h"
#include "boundary/wheel_state.h"
#include "soil/sph/coupling/collider.h"
#include "soil/sph/layout.h"
#include "soil/sph/settings.h"

namespace rodasolo::sph {

inline constexpr double kMaxPartCell = 5e8;   // From the origin; the map has a billion each way.
inline constexpr double kMaxPartSpeed = 1e5;  // m/s; more would exceed the precision of floats.

// m/s²; the gravity that the defaults scale with.
double ScaleGravity(double gravity);

// m. It divides the width, so the wheel covers equally many particles wherever it stands.
double DefaultSpacing(double radius, double width);

// m; for a set-up with bodies, and no wheels.
double DefaultSpacing(const Colliders& colliders);

// Pa; the settings' Young's modulus, or else the default under this wheel.
double StiffnessUnder(const WheelState& wheel, const Settings& settings, double gravity);

// The same under a body that moves with this mass (kg).
double StiffnessUnder(const Collider& collider, double mass, const Settings& settings,
                      double gravity);

// s; the longest step over which a wheel of this radius (m) is coupled to the particles.
double MaxCouplingStep(double radius, double gravity);

// Rejects a step that is too coarse or too costly. Error messages follow "soil hybrid ".
absl::Status CheckCost(std::span<const WheelState> wheels, double dt, double gravity,
                       const Settings& settings);

// Rejects windows that need too many particles, if any is a body's.
absl::Status CheckCost(std::span<const WindowRequest> requests, double spacing);

// Returns 0 above CheckCost's limit on particles, so that its more helpful error is given.
uint64_t BytesNeeded(std::span<const WheelState> wheels, const Colliders& colliders, double dt,
                     const Settings& settings);

}  // namespace rodasolo::sph
