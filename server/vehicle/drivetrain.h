// The constraints of motors, brakes, differential locks and tracks.
#pragma once

#include "vehicle/rover.h"

namespace rodasolo {

void AddDrivetrainConstraints(const Rover& rover, ConstraintBuilder& builder);

}  // namespace rodasolo
