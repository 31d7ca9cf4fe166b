// One contact's wrench, decomposed along the axes of ContactResponse.
#pragma once

#include <array>
#include <cstdint>

#include "boundary/contact_result.h"

namespace rodasolo {

// The last two are moments: about heading × axle, and about the heading.
enum Axis : uint8_t { kNormal, kTraction, kResistance, kSide, kTwist, kTilt };
inline constexpr int kAxes = 6;

// The answer's wrench is the sum of `force[i] · wrench[i]` over the axes in use.
struct ContactAxes {
  // `contact` must have been through CompleteContact.
  ContactAxes(const WheelState& wheel, const ContactResult& contact);

  int count = kAxes;                   // In use. A moment of zero is left out.
  std::array<Wrench, kAxes> wrench;    // Jacobian rows: the hub wrench of a unit force.
  std::array<double, kAxes> force;     // N or N·m.
  std::array<double, kAxes> velocity;  // m/s or rad/s in the query, relative to the ground.
  Vec3 ground_velocity;                // m/s.
};

}  // namespace rodasolo
