// The separation of two cylinders, such as two wheels.
#pragma once

#include "collision/convex/convex.h"

namespace rodasolo {

// As SeparateByGjk, which needs tens of iterations on curved surfaces, but mostly in closed form.
Separation SeparateCylinders(const Convex& shape, const Convex& obstacle, double margin);

}  // namespace rodasolo
