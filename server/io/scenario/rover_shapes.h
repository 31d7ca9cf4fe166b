// Completes the shapes of a scenario's rovers, so that the scenario needs no mesh file.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "io/meshes/hull_reader.h"
#include "rodasolo/v1/scenario.pb.h"

namespace rodasolo {

// Turns each collider's `mesh` into a `hull` and each wheel's `mesh.file` into a `mesh.surface`,
// and gives each chassis a size. The rovers must have their defaults. A second call changes
// nothing.
absl::Status CompleteRoverShapes(v1::Scenario& scenario, HullReader& hulls,
                                 std::vector<std::string>& warnings, const ResourceLimits& limits);

}  // namespace rodasolo
