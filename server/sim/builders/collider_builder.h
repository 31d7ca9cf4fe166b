// Builds the colliders of a rover's chassis and links, and the models of loose bodies.

#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "collision/terrain.h"
#include "rodasolo/v1/rover.pb.h"
#include "vehicle/rover.h"

namespace rodasolo {

// Appends the colliders of the rover at `path` to a model that has its links and wheels.
absl::Status BuildColliders(const v1::Rover& rover, const std::string& path, RoverModel& model);

// Appends the terrain's loose bodies, at their starts.
absl::Status BuildLooseBodies(const Terrain& terrain, std::vector<Rover>& members);

}  // namespace rodasolo
