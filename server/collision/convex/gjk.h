// The separation of any two convex shapes, from their support points alone.
//
// Speculative contacts need the distance and the closest points of shapes that are apart. libccd
// reports only intersection and penetration, and its EPA allocates, so these are our own.
#pragma once

#include "collision/convex/convex.h"

namespace rodasolo {

// It stops at the first axis whose gap exceeds `margin` (m), and then sets only that gap and
// normal. However it ends, the gap is the true one along the returned normal.
Separation SeparateByGjk(const Convex& shape, const Convex& obstacle, double margin);

}  // namespace rodasolo
