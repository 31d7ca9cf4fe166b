// Recognises a tracked base, which URDF has no element for.
#pragma once

#include "io/urdf/notes.h"
#include "io/urdf/wheels/wheel.h"

namespace rodasolo {

// Whether the wheels run in tracks: mimic joints leave one driven wheel on each side, or shapes
// named as tracks reach the ground. Those shapes are removed, since belts take their place.
bool FindUrdfTracks(const UrdfWheels& wheels, UrdfBodies& bodies, UrdfMeshes& meshes,
                    ImportNotes& notes);

}  // namespace rodasolo
