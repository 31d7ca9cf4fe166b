// Takes a rover's part of the soil's answer.
#pragma once

#include <span>

#include "vehicle/rover.h"

namespace rodasolo {

// Whether a soil's claim that its ground is rising is limited to the motion that has been observed.
enum class SurfaceVelocity : uint8_t { kClamp, kTrust };

// `answer` is for all rovers, checked and sorted by wheel. This completes the rover's own contacts,
// and sorts them into its workspace: rigid surfaces into `contacts`, and forces into
// `soil_contacts`.
void AcceptSoilAnswer(std::span<ContactResult> answer, SurfaceVelocity surface_velocity,
                      const StepSettings& settings, double dt, Rover& rover);

}  // namespace rodasolo
