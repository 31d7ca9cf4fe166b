// The moving bodies of a URDF that are not part of a wheel: rockers, bogies, arms and masts.
#pragma once

#include <optional>
#include <set>

#include "io/urdf/notes.h"
#include "io/urdf/wheels/wheel.h"

namespace rodasolo {

// Adds the LinkBodies in order, and a coupling for each mimic. A joint is free if it balances
// between wheels, is one of the `free_swivels`, or is coupled to such a joint; a servo holds any
// other. Returns the differential that the rover needs to stay level, if nothing gives it.
std::optional<v1::JointCoupling> AddUrdfLinks(const UrdfBodies& bodies, const UrdfWheels& wheels,
                                              const std::set<int>& free_swivels,
                                              const v1::Rover& changes, v1::Rover& rover,
                                              ImportNotes& notes);

// `margin` is the least determinant, over the cube of the trace.
bool IsPositiveDefinite(const Mat3& inertia, double margin);

void ToProto(const Mat3& inertia, v1::Inertia* out);

}  // namespace rodasolo
