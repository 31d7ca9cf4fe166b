#pragma once

#include <vector>

#include "vehicle/rover_model.h"

namespace rodasolo {

// For each joint of a complete model, a = M·g / (2·F) in rad/s² or m/s², where M·g is the rover's
// weight and F the inertial force per unit acceleration of the joint. Within this limit, a servo of
// any speed cannot lift the rover off the ground. `gravity` is in m/s².
std::vector<double> DefaultServoAccelerations(const RoverModel& model, double gravity);

}  // namespace rodasolo
