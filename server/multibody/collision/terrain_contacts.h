// Collision detection between a multibody and the terrain.

#pragma once

#include "collision/terrain.h"
#include "multibody/workspace.h"

namespace rodasolo {

// In a step, the surface of a rotating terrain body moves along a chord, not its tangent. Without
// this correction, a multibody that rides on it would spiral outward.
void CorrectSurfaceVelocity(const Terrain& terrain, const Vec3& base_position, double dt,
                            Ground& surface);

// Finds the ground near a collider that is not a wheel, and returns it in the workspace's scratch
// list, nearest first. `speed` is the multibody's SpeedBound, and `extra` (m) widens the margin.
struct TerrainProbe {
  const GroundList& operator()(const MultibodyView& body, const Collider& collider,
                               const PlacedCollider& placed, double extra = 0) const;

  const Terrain& terrain;
  const DynamicsSettings& settings;
  double speed = 0;  // m/s.
  double time = 0;   // s.
  double dt = 0;     // s.
};

// Adds a rigid contact, with the lower of the two friction coefficients. A contact at the end of a
// belt's span is left to the wheel there.
void AddRigidContact(const MultibodyView& body, Contact contact);

}  // namespace rodasolo
