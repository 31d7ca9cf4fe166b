// Works out which way is up and which is forward, whatever the axes of a URDF's root link.
#pragma once

#include "io/urdf/notes.h"
#include "io/urdf/wheels/wheel.h"

namespace rodasolo {

// Returns the rover's forward, left and up directions in the root link's frame, as rows. `wheels`
// are all the bodies that could be wheels. The root's own axes are kept unless another choice is
// clearly better, or `changes` gives one.
absl::StatusOr<Mat3> FindRoverAxes(const UrdfBodies& bodies, const UrdfWheels& wheels,
                                   const v1::Rover& changes, UrdfMeshes& meshes,
                                   ImportNotes& notes);

// m along `up`; the level on which the most wheels stand. Absent if no axle is near horizontal.
std::optional<double> FindGroundLevel(const UrdfWheels& wheels, const Vec3& up);

// m along `up`; of the wheel's lowest point. Absent if the axle is too steep for it to roll.
std::optional<double> BottomOfWheel(const UrdfWheel& wheel, const Vec3& up);

}  // namespace rodasolo
