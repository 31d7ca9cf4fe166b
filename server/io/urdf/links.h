// The moving bodies of a URDF that are not part of a wheel: rockers, bogies, arms and masts.
#pragma once

#include "io/urdf/wheels.h"
#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

// Adds the LinkBodies in order, and a coupling for each mimic. A joint is free if it balances
// between wheels, is a caster, or is coupled to such a joint; a servo holds any other.
void AddUrdfLinks(const UrdfBodies& bodies, const UrdfWheels& wheels, const v1::Rover& changes,
                  v1::Rover& rover, ImportNotes& notes);

void ToProto(const Mat3& inertia, v1::Inertia* out);

}  // namespace rodasolo
