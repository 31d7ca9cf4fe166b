// Finds omni and mecanum wheels.
#pragma once

#include "io/urdf/notes.h"
#include "io/urdf/wheels/wheel.h"

namespace rodasolo {

// The wheels must be mounted, and marked if they are undriven.
void SetUrdfRollers(const UrdfBodies& bodies, const v1::Rover& changes, UrdfWheels& wheels,
                    ImportNotes& notes);

}  // namespace rodasolo
