// Grousers that catch on the edge of a rigid body.
//
// On rigid ground a wheel rolls on its rim. Where the rim lies on a sharp edge and slips, the next
// grouser comes down on the face beside that edge. Its root P is a point of the wheel, so with E
// the edge and m the face's normal, the catch is one more contact with Coulomb friction:
//
//   (P - E)·m ≥ 0,   for as long as the grouser's tip overhangs the face.
//
// Rolling without slip never closes it. It never pushes the surfaces apart, so it does no work.
#pragma once

#include "multibody/constraint_builder.h"
#include "vehicle/rover.h"

namespace rodasolo {

// Call it after the contacts' own rows have been built, which orders the contacts by manifold.
void AddGrouserCatches(const Rover& rover, ConstraintBuilder& builder);

}  // namespace rodasolo
