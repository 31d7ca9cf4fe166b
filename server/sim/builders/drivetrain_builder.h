#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "rodasolo/v1/rover.pb.h"
#include "vehicle/rover_model.h"

namespace rodasolo {

// Completes a model that has its wheels. `gravity` (m/s²) sets the default top speed.
absl::Status BuildDrivetrain(const v1::Rover& rover, double gravity, const std::string& path,
                             RoverModel& model);

// For each joint of a complete model, a = M·g / (2·F) in rad/s² or m/s², where M·g is the rover's
// weight and F the inertial force per unit acceleration of the joint. Within this limit, a servo of
// any speed cannot lift the rover off the ground. `gravity` is in m/s².
std::vector<double> DefaultServoAccelerations(const RoverModel& model, double gravity);

}  // namespace rodasolo
