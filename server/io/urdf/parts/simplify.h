// Merges the bodies that a rover models in another way, or not at all.
#pragma once

#include "io/urdf/file/bodies.h"
#include "io/urdf/notes.h"
#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

// These become part of their parents: virtual joints between the world and the chassis, locked
// joints that cannot be axles, a wheel's rollers, and the joints of a ball caster. A body that the
// scenario's `changes` name is kept. In a file with meshes and no <collision>, the visuals collide.
void SimplifyBodies(const v1::Rover& changes, UrdfBodies& bodies, ImportNotes& notes);

// Merges the locked joints that are left once the axles are known. Returns each body's new index.
std::vector<int> MergeLockedJoints(const std::vector<bool>& is_axle, UrdfBodies& bodies,
                                   ImportNotes& notes);

}  // namespace rodasolo
