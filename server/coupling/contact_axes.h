// A soil's answer for one contact, as forces along the axes that ContactResponse names.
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
  // `contact` has been completed.
  ContactAxes(const WheelState& wheel, const ContactResult& contact);

  int count = kAxes;                   // In use. A moment of zero is left out.
  std::array<Wrench, kAxes> wrench;    // Of a unit force along the axis, about the hub.
  std::array<double, kAxes> force;     // N or N·m.
  std::array<double, kAxes> velocity;  // m/s or rad/s in the query, relative to the ground.
  Vec3 ground_velocity;                // m/s.
};

}  // namespace rodasolo
