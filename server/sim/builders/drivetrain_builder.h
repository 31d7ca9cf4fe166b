#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "rodasolo/v1/rover.pb.h"
#include "vehicle/rover_model.h"

namespace rodasolo {

// Adds motors, brakes, tyres, differentials, tracks and the drive to a model with wheels.
// `gravity`, in m/s², sets the default top speed.
absl::Status BuildDrivetrain(const v1::Rover& rover, double gravity, const std::string& path,
                             RoverModel& model);

}  // namespace rodasolo
