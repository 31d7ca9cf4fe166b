#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "rodasolo/v1/rover.pb.h"
#include "vehicle/rover_model.h"

namespace rodasolo {

// From a rover of a LoadedScenario. An error starts with the field's path, under `path`.
// `gravity` is the scenario's, in m/s².
absl::StatusOr<RoverModel> BuildRover(const v1::Rover& rover, double gravity,
                                      const std::string& path);

}  // namespace rodasolo
