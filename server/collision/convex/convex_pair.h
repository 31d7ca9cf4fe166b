// A shape against a convex obstacle.
#pragma once

#include "collision/convex/convex.h"
#include "collision/narrow_phase.h"

namespace rodasolo {

// The obstacle is in the world frame.
void CollideConvex(const Convex& obstacle, NarrowPhase& narrow);

}  // namespace rodasolo
