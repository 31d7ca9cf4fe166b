#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "rodasolo/v1/rover.pb.h"
#include "vehicle/rover_model.h"

namespace rodasolo {

// Completes a model that has its wheels. `gravity` (m/s²) sets the default top speed.
absl::Status BuildDrivetrain(const v1::Rover& rover, double gravity, const std::string& path,
                             RoverModel& model);

}  // namespace rodasolo
