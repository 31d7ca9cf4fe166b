// Tells casters and trailers' hitches from steering.
#pragma once

#include <set>

#include "io/urdf/notes.h"
#include "io/urdf/wheels/wheel.h"

namespace rodasolo {

// The bodies that carry wheels on a joint that nothing drives: casters' forks, and all the joints
// of hitches. Any other upright joint that carries wheels is steering.
std::set<int> FindFreeSwivels(const UrdfBodies& bodies, const UrdfWheels& wheels,
                              const v1::Rover& changes, ImportNotes& notes);

}  // namespace rodasolo
