// The chassis of a URDF's rover, and the colliders of all its parts.
#pragma once

#include "io/urdf/import.h"
#include "io/urdf/notes.h"
#include "io/urdf/wheels/wheel.h"

namespace rodasolo {

// The rover must have its links. A chassis with no mass in the file is left without one.
void AddUrdfChassisAndShapes(const UrdfBodies& bodies, const UrdfWheels& wheels,
                             const v1::Rover& changes, UrdfShapes shapes, UrdfMeshes& meshes,
                             v1::Rover& rover, ImportNotes& notes);

}  // namespace rodasolo
