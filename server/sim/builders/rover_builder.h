#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "rodasolo/v1/rover.pb.h"
#include "vehicle/rover_model.h"

namespace rodasolo {

// `rover` is the entry of a LoadedScenario at `path`. `gravity` is in m/s².
absl::StatusOr<RoverModel> BuildRover(const v1::Rover& rover, double gravity,
                                      const std::string& path);

}  // namespace rodasolo
