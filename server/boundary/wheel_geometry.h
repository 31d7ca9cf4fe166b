// Wheel-plane geometry: the axes, points and speeds that both sides of the boundary use.
#pragma once

#include "boundary/wheel_state.h"

namespace rodasolo {

// Right-handed unit axes of a contact: heading, side, normal.
struct ContactFrame {
  Vec3 heading;  // axle × normal; the way that a positive spin rolls.
  Vec3 side;     // normal × heading; the axle projected onto the ground.
  Vec3 normal;
};

inline ContactFrame FrameOf(const Vec3& axle, const Vec3& normal) {
  Vec3 heading = axle.cross(normal);
  const double length = heading.norm();
  // A wheel that lies flat has no heading, so any tangent will do.
  heading = length > 1e-9 ? Vec3(heading * (1 / length)) : normal.unitOrthogonal();
  return {heading, normal.cross(heading), normal};
}

// m from the hub to the point of the rim's middle circle that is furthest along -normal.
Vec3 HubToRim(const Vec3& axle, const Vec3& normal, double radius);

// The Ground for a wheel on a plane: the point under the rim's middle circle, and its gap.
Ground GroundOfPlane(const WheelState& wheel, const Vec3& point, const Vec3& normal);

// m/s, relative to the ground.
struct WheelSpeeds {
  double hub = 0;   // Along the heading.
  double rim = 0;   // Of the grousers' tips about the hub; positive when rolling forward.
  double side = 0;  // Of the hub, along the side.
};

WheelSpeeds SpeedsOf(const WheelState& wheel, const ContactFrame& frame,
                     const Vec3& ground_velocity);

// (rim - hub) / max(|rim|, |hub|), and 0 at rest. It passes ±1 only when they oppose each other.
double Slip(const WheelSpeeds& speeds);

}  // namespace rodasolo
