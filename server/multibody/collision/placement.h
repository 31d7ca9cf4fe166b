// Where a multibody's colliders are, and how fast they move.

#pragma once

#include "base/math.h"
#include "collision/collider.h"
#include "multibody/workspace.h"

namespace rodasolo {

// A ray on a multibody that is rolling over would miss the ground, so it is treated as a cylinder.
inline bool IsTiltedRay(const MultibodyView& body, const Collider& wheel) {
  return wheel.probe == ProbeKind::kRay && body.link(wheel.mount).axes(2, 2) < 0.5;
}

// A wheel in the world frame. The margin is in m.
inline WheelProbe ProbeOf(const MultibodyView& body, const Collider& wheel, double margin) {
  const Kinematics::Link& link = body.link(wheel.link);
  return {.kind = IsTiltedRay(body, wheel) ? ProbeKind::kCylinder : wheel.probe,
          .hub = body.state.base.position + link.origin,
          .axle = link.axis,
          .down = -body.link(wheel.mount).axes.col(2),
          .radius = wheel.radius,
          .width = wheel.width,
          .margin = margin,
          .min_cos_slope = wheel.min_cos_slope};
}

// A wheel's pose leaves out its spin.
PosedSolid PoseOf(const MultibodyView& body, const Collider& collider);

// m by which a collider's lowest point is below the base's centre of mass.
double DepthBelowBase(const MultibodyView& body, const Collider& collider);

// The pose and velocity of the origin of a collider that is not a wheel.
Motion MotionOf(const MultibodyView& body, const Collider& collider, const PosedSolid& pose);

PlacedCollider Place(const MultibodyView& body, const Collider& collider);

// Fills the workspace's `placed`.
void PlaceColliders(const MultibodyView& body);

// m/s, relative to a moving frame. No point of the base is faster.
inline double SpeedBound(const MultibodyView& body, const Vec3& frame_velocity = Vec3::Zero()) {
  return (body.state.base.linear_velocity - frame_velocity).norm() +
         body.state.base.angular_velocity.norm() * body.model.radius;
}

// m from its base, within which it stays in the coming step of `dt` (s), with its margins.
double SweptRadius(const MultibodyView& body, double dt);

// A point of a belt.
struct BeltPoint {
  // Whether it lies on a wheel, and not between the two.
  bool IsAtAnEnd() const { return front_share < 0.01 || front_share > 0.99; }

  double front_share = 0;  // From 0 at the span's rear wheel to 1 at its front one.
  Vec3 drive;              // m/s of the surface for each rad/s of the front wheel.
};

// `point` is in the world frame, and the unit `normal` points into the belt.
BeltPoint BeltPointOf(const MultibodyView& body, const Collider& span, const Vec3& point,
                      const Vec3& normal);

}  // namespace rodasolo
