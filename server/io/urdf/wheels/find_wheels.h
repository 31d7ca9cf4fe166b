// Finds a URDF's wheels by their geometry.
#pragma once

#include "absl/status/statusor.h"
#include "io/urdf/notes.h"
#include "io/urdf/wheels/wheel.h"

namespace rodasolo {

// Turns `bodies` so that X is forward and Z is up, and returns their wheels, front to rear and left
// first. Each has its name, and its size if anything gives it. `changes` is what the scenario will
// apply: it can supply sizes, and decide whether a body is a wheel or a link.
absl::StatusOr<UrdfWheels> FindUrdfWheels(const v1::Rover& changes, UrdfBodies& bodies,
                                          UrdfMeshes& meshes, ImportNotes& notes);

}  // namespace rodasolo
