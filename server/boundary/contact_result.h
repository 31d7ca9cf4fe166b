// A soil's answer. proto/rodasolo/v1/contact.proto has the same fields, with their defaults.
#pragma once

#include <cstdint>
#include <optional>

#include "boundary/wheel_state.h"

namespace rodasolo {

// The linearised force along one axis, where u and u' are the velocities before and after the
// substep:
//   f(u') = clamp(force - damping (u' - u) - stiffness dt u', min_force, max_force)
// If both slopes are absent, the body side estimates them.
struct AxisResponse {
  std::optional<double> stiffness;  // N/m.
  std::optional<double> damping;    // N·s/m.
  double min_force = -kInfinity;    // N.
  double max_force = kInfinity;     // N.

  bool HasSlopes() const { return stiffness || damping; }
};

// For a body, each force acts on its SurfaceVelocity at the contact's point, the twist is about the
// normal, and `resistance` is unused.
struct ContactResponse {
  AxisResponse normal;      // On the hub's velocity along the normal.
  AxisResponse traction;    // On the rim's velocity along the heading; -(torque · axle) / radius.
  AxisResponse resistance;  // On the hub's velocity along the heading; the rest of that force.
  AxisResponse side;        // On the rim's velocity along the side.
  AxisResponse twist;       // N·m, on the wheel's angular velocity about heading × axle.
};

// The ground's mean action on one wheel or body over the coming substep, in the world frame. Only
// an id and `force` are required. For a body, read its `position` for the hub.
struct ContactResult {
  uint32_t wheel_id = 0;
  Vec3 force = Vec3::Zero();       // N, on the wheel.
  std::optional<Vec3> torque;      // N·m, about the hub.
  std::optional<Vec3> point;       // m; where the force acts.
  std::optional<Vec3> normal;      // Unit, out of the ground.
  std::optional<double> sinkage;   // m below the undisturbed surface; negative across a gap.
  std::optional<bool> in_contact;  // Whether the wheel touches.
  ContactResponse response;
  Vec3 ground_velocity = Vec3::Zero();  // m/s; read only where the query had no ground.
  std::optional<Ground> rigid;          // In place of all the above: a surface, with its friction.

  std::optional<uint32_t> body_id;  // If present, the contact is this body's, and not a wheel's.
};

}  // namespace rodasolo
