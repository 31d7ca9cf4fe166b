// How a rover whose wheels cannot steer slides through a turn, on firm and level ground.
#pragma once

#include "sensors/odometry.h"
#include "vehicle/rover_model.h"

namespace rodasolo {

// The steady twist at `center` (m, in the chassis's frame) when each driven rim runs at 1 m/s for
// every metre that it is to the right of that point. With no sliding, the yaw rate would be 1
// rad/s. The rover drives both its sides.
PlanarTwist SteadySkidTurn(const RoverModel& model, const Vec2& center);

}  // namespace rodasolo
