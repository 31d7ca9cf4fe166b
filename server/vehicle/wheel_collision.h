// Collision detection for a rover against the terrain.
#pragma once

#include "multibody/collision/placement.h"
#include "vehicle/rover.h"

namespace rodasolo {

struct CollisionContext {
  const Terrain* terrain;  // If null, each wheel keeps the planes in its ground cache.
  const StepSettings& settings;
  double time = 0;  // s.
  double dt = 0;    // s; a whole step.
};

// What differs between steppers.
struct WheelCollisionRules {
  WheelProbe (*make_probe)(const MultibodyView& body, const Collider& wheel, double margin);
  // Gives a piece of ground near the wheel to the soil, or makes it a rigid contact.
  void (*use_ground)(Rover& rover, int wheel, const Ground& ground);
};

// Fills in the rover's part of the query to the soil, and replaces its workspace's contacts.
void CollideRover(const CollisionContext& context, const WheelCollisionRules& rules, Rover& rover);

// The same for wheels on joints. Soft ground goes to the soil, and rigid ground becomes contacts.
void CollideRover(const CollisionContext& context, Rover& rover);

// Call it after contacts with other multibodies have been added.
void SupportWheelsOnOtherBodies(Rover& rover);

// Position correction, for rigid ground that a ray or a sphere finds only once it is inside. A ray
// meets a kerb when the hub is over it, and its strut then takes the whole jump at once.
void ResolvePenetration(Rover& rover);

}  // namespace rodasolo
