#pragma once

#include <span>

#include "vehicle/rover.h"

namespace rodasolo {

// Whether a soil's claim that its ground is rising is limited to the motion that has been observed.
enum class SurfaceVelocity : uint8_t { kClamp, kTrust };

// Completes the rover's own contacts in the checked and sorted `answer`. Rigid surfaces go to its
// workspace's `contacts`, and forces to `soil_contacts`.
void AcceptSoilAnswer(std::span<ContactResult> answer, SurfaceVelocity surface_velocity,
                      const StepSettings& settings, double dt, Rover& rover);

}  // namespace rodasolo
