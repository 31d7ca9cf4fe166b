// The separation of a cylinder, such as a wheel, from another or from a box.
#pragma once

#include "collision/convex/convex.h"

namespace rodasolo {

// As SeparateByGjk, which needs tens of iterations on curved surfaces, but mostly in closed form.
Separation SeparateCylinders(const Convex& shape, const Convex& obstacle, double margin);
Separation SeparateCylinderFromBox(const Convex& cylinder, const Convex& box, double margin);

}  // namespace rodasolo
