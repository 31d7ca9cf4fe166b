// What a rover can tell of itself and of the ground around it. Nothing here acts on its motion.
#pragma once

#include <span>

#include "collision/terrain.h"
#include "dynamics/rover.h"

namespace rodasolo {

// Adds a substep of `dt`, which began with the chassis at `before`, to the IMU and the odometry.
// The state's `step_time` includes it already.
void SenseSubstep(const Motion& before, double gravity, double dt, Rover& rover);

// m/s², in the chassis's frame. Before the first step, it is that of a rover at rest.
Vec3 FeltAcceleration(const RoverState& state, double gravity);

// rad/s, in the chassis's frame.
Vec3 FeltSpin(const RoverState& state);

// As RoverState.height_scan of state.proto, at `time` (s). `heights` has the scan's size.
void ScanHeights(const Rover& rover, const Terrain& terrain, double time, std::span<float> heights);

// rad from +x toward +y, of a body's X seen from above.
double HeadingOf(const Quat& orientation);

}  // namespace rodasolo
