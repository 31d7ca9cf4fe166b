// Finds the ground that a rover's wheels and chassis are near, once a substep and outside the
// solver.
#pragma once

#include "collision/terrain.h"
#include "dynamics/rover.h"
#include "dynamics/settings.h"

namespace rodasolo {

WheelProbe ProbeOf(const Rover& rover, int wheel, double reach);
// The chassis's box in the world. The model must have one.
OrientedBox BoxOf(const Rover& rover);

// m that a part can travel in `time`, with some to spare for a jolt.
double Travel(double speed, double time, const DynamicsSettings& settings);
// m/s; no point of the chassis, and hardly any hub, is faster.
double TopSpeed(const Rover& rover, const Vec3& frame_velocity);

// Sets the rover's `wheels` for the soil, and starts its `rigid_contacts` with all other ground.
// With no terrain, a wheel keeps the planes that it was given. `dt` is a whole step.
void ProbeTerrain(Rover& rover, const Terrain* terrain, const DynamicsSettings& settings,
                  double time, double dt);

// Deals with the rigid ground that rays and spheres find only once they are inside it. A ray meets
// a kerb when the hub is over it, and its strut then takes the jump at once.
void ResolveOverlaps(Rover& rover);

}  // namespace rodasolo
