// One contact's wrench, decomposed along the axes of ContactResponse.
#pragma once

#include <array>
#include <cstdint>

#include "boundary/body_state.h"
#include "boundary/contact_result.h"

namespace rodasolo {

// The last two are moments: about heading × axle, and about the heading.
enum Axis : uint8_t { kNormal, kTraction, kResistance, kSide, kTwist, kTilt };
inline constexpr int kAxes = 6;

// A body uses the same six places for its forces along the normal, the heading and the side, and
// for its moments about the side, the normal and the heading. The first moment is divided by the
// body's size, so that each place has the same unit for wheels and for bodies.
enum BodyAxis : uint8_t { kBodyHeading = 1, kBodySide, kBodyPitch };
inline constexpr int kBodyForces = 3;

// The answer's wrench is the sum of `force[i] · wrench[i]` over the axes in use.
struct ContactAxes {
  // `contact` must have been through CompleteContact.
  ContactAxes(const WheelState& wheel, const ContactResult& contact);
  // The same for a body of that `size` (m). The wrenches are about the contact's point.
  ContactAxes(const BodyState& body, double size, const ContactResult& contact);

  // m/s along the ground.
  double TravelSpeed() const {
    return of_body ? Vec2(velocity[kBodyHeading], velocity[kBodySide]).norm()
                   : Vec2(velocity[kResistance], velocity[kSide]).norm();
  }

  // N; the force that the tangential ones scale with. A blade's thrust needs no normal force.
  double Load() const {
    return of_body ? Vec3(force[kNormal], force[kBodyHeading], force[kBodySide]).norm()
                   : std::max(0.0, force[kNormal]);
  }

  int count = kAxes;                   // In use. A moment of zero is left out.
  std::array<Wrench, kAxes> wrench;    // Jacobian rows: the hub wrench of a unit force.
  std::array<double, kAxes> force;     // N or N·m.
  std::array<double, kAxes> velocity;  // m/s or rad/s in the query, relative to the ground.
  Vec3 ground_velocity;                // m/s.
  bool of_body = false;
};

}  // namespace rodasolo
