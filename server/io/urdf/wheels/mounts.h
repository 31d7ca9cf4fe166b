// Mounts each wheel on its steering and its strut.
#pragma once

#include <set>

#include "io/urdf/notes.h"
#include "io/urdf/wheels/wheel.h"

namespace rodasolo {

// Turns the upright joints that carry only one wheel into its steering and its strut, and sets its
// position and axle. A knuckle's mass moves to the carrier in `bodies`, and all that hangs below a
// strut joins the wheel's mass.
void MountUrdfWheels(const std::set<int>& free_swivels, const v1::Rover& changes,
                     UrdfBodies& bodies, UrdfWheels& wheels, ImportNotes& notes);

}  // namespace rodasolo
