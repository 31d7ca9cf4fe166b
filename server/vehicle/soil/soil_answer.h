// Hands each rover its part of the soil's answer.

#pragma once

#include <cstdint>
#include <span>

#include "boundary/contact_result.h"
#include "vehicle/rover.h"

namespace rodasolo {

// An answer is sorted by this: the wheels' contacts by id, and then the bodies'.
inline uint64_t OrderOf(const ContactResult& contact) {
  return contact.body_id ? uint64_t{1} << 32 | *contact.body_id : contact.wheel_id;
}

// Whether a soil's claim that its ground is rising is limited to the motion that has been observed.
enum class SurfaceVelocity : uint8_t { kClamp, kTrust };

// Completes the rover's own contacts in the checked and sorted `answer`. Rigid surfaces go to its
// workspace's `contacts`, and forces to `soil_contacts` and `body_contacts`.
void AcceptSoilAnswer(std::span<ContactResult> answer, SurfaceVelocity surface_velocity,
                      const StepSettings& settings, double dt, Rover& rover);

}  // namespace rodasolo
