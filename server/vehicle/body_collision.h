// Collision detection for a rover's colliders other than its wheels.

#pragma once

#include "vehicle/rover.h"
#include "vehicle/wheel_collision.h"

namespace rodasolo {

// Adds their rigid contacts with the terrain and with the rover's own parts, and puts those that
// may touch the soil into its part of the query. `speed` is the rover's SpeedBound.
void CollideBodies(const CollisionContext& context, double speed, Rover& rover);

}  // namespace rodasolo
