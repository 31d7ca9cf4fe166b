// Says which keys a scenario must add for what a URDF lacks.
#pragma once

#include <optional>

#include "absl/status/status.h"
#include "io/urdf/notes.h"
#include "io/urdf/wheels/wheel.h"

namespace rodasolo {

// One error lists them all, as YAML. A rover that lacks only its `differential` can be simulated,
// so that alone is a note.
absl::Status CheckMissingKeys(const UrdfBody& chassis, const UrdfWheels& wheels,
                              const std::optional<v1::JointCoupling>& differential,
                              const v1::Rover& changes, ImportNotes& notes);

}  // namespace rodasolo
