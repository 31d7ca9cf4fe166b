// Limits that stop any soil from ejecting a rover. None acts in a valid soil's steady state.
#pragma once

#include <span>
#include <vector>

#include "coupling/contact_law.h"

namespace rodasolo {

// Sets the limits of the shear guard and the lift guard. `gravity` is in m/s².
void SetGuardLimits(const WheelState& wheel, const ContactResult& contact, double gravity,
                    ContactLaw& law);

// The lift guard. If a solution's normal impulse (N·s) pushes the wheel out faster than √(g z), for
// a depth z, the law becomes a constraint at that speed. Returns whether the law changed.
bool LimitLift(double impulse, double next_velocity, double max_slope, ContactLaw& law);

// The passivity guard. It leaves pure dampers along the ground, and LimitLift then allows no
// outward push, so the contact can do no work on the wheel.
void MakePassive(ContactLaw& law);

// The energy (J) that the soil may still return, after the rover gained `gain` (J) in a substep:
//   E' = max(0, E - gain)
// A loss is discounted if `uncertain`: the passivity guard acted, or the solve did not converge.
double NextEnergyCredit(double credit, double gain, bool uncertain);

// The surfaces under one wheel that the soil last reported as rising.
struct RisingSurfaces {
  std::vector<Vec3> points;  // m; one point on each.
  double dt = 0;             // s since they were recorded.
};

// The other guards work relative to the ground, so a wrong ground velocity could throw a rover.
// This clamps the reported normal velocity of each of a wheel's completed contacts to
//   max(the query's ground velocity, the observed rise / dt) + √(2 g rising_margin r)
// for a wheel radius r. Returns whether it clamped any.
bool ClampSurfaceVelocity(const WheelState& wheel, double gravity, double dt,
                          std::span<ContactResult> contacts, RisingSurfaces& memory);

}  // namespace rodasolo
