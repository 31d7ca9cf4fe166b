// The default limit on the acceleration of a link's servo.
#pragma once

#include <vector>

#include "vehicle/rover_model.h"

namespace rodasolo {

// For each joint of a complete model, the acceleration (rad/s² or m/s²) at which the inertial force
// of all that it moves is at most half of the rover's weight. A servo that stays below it cannot
// lift the rover off the ground, however fast it is. `gravity` is in m/s².
std::vector<double> DefaultServoAccelerations(const RoverModel& model, double gravity);

}  // namespace rodasolo
