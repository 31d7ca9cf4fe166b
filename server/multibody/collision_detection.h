// Collision detection: finds the contacts of colliders with the terrain and with each other.
#pragma once

#include <span>

#include "collision/broad_phase.h"
#include "collision/terrain.h"
#include "multibody/workspace.h"
#include "solver/islands.h"

namespace rodasolo {

// A ray on a multibody that is rolling over would miss the ground, so it is treated as a cylinder.
inline bool IsTiltedRay(const MultibodyView& body, const Collider& collider) {
  return collider.round == ProbeKind::kRay && body.link(collider.mount).axes(2, 2) < 0.5;
}

// A round collider in the world frame. The margin is in m.
inline WheelProbe ProbeOf(const MultibodyView& body, const Collider& collider, double margin) {
  const Kinematics::Link& link = body.link(collider.link);
  return {.kind = IsTiltedRay(body, collider) ? ProbeKind::kCylinder : collider.round,
          .hub = body.state.base.position + link.origin,
          .axle = link.axis,
          .down = -body.link(collider.mount).axes.col(2),
          .radius = collider.radius,
          .width = collider.width,
          .margin = margin,
          .min_cos_slope = collider.min_cos_slope};
}

OrientedBox BoxOf(const MultibodyView& body, const Collider& collider);

// m/s, relative to a moving frame. No point of the base is faster, and hardly any link.
inline double SpeedBound(const MultibodyView& body, const Vec3& frame_velocity = Vec3::Zero()) {
  return (body.state.base.linear_velocity - frame_velocity).norm() +
         body.state.base.angular_velocity.norm() * body.model.radius;
}

// In a step, the surface of a rotating terrain body moves along a chord, not its tangent. Without
// this correction, a multibody that rides on it would spiral outward.
void CorrectSurfaceVelocity(const Terrain& terrain, const Vec3& base_position, double dt,
                            Ground& surface);

// Adds the terrain contacts of all colliders but wheels, whose ground goes to the soil instead.
// `speed` is the multibody's SpeedBound; `time` and `dt` are in s.
void CollideWithTerrain(const MultibodyView& body, double speed, const Terrain& terrain,
                        const DynamicsSettings& settings, double time, double dt);

// Finds contacts between multibodies. One collider of each pair must be a box.
class PairCollider {
 public:
  // Adds the contacts among the `chosen` multibodies, and returns the pairs that have any.
  const BodyPairs& Collide(std::span<const MultibodyView> bodies, std::span<const int> chosen,
                           const DynamicsSettings& settings, double dt);

  // Whether the broad phase finds more than `limit` pairs. It stops counting there.
  bool HasMorePairsThan(size_t limit, std::span<const MultibodyView> bodies);

  // Disables collisions between multibodies whose boxes overlap, and returns those pairs.
  const BodyPairs& ExcludeOverlappingPairs(std::span<const MultibodyView> bodies);

 private:
  template <typename Indices>
  void FillBroadPhase(std::span<const MultibodyView> bodies, const Indices& chosen, double dt);

  BroadPhase broad_phase_;
  BodyPairs touching_;
  BodyPairs excluded_;  // Sorted.
};

}  // namespace rodasolo
