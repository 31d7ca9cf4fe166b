// The one plane that a wheel sinks into.
#pragma once

#include <algorithm>

#include "boundary/wheel_geometry.h"

namespace rodasolo {

struct Bed {
  ContactFrame frame;
  double sinkage = 0;  // m of the rim below the undisturbed surface, at mid-width.
  Vec3 velocity;       // m/s, of the surface.

  // Straight down the slope, along the heading and the side. Its length is the slope's tangent.
  Vec2 Downhill() const {
    return Vec2(frame.heading.z(), frame.side.z()) / -std::max(frame.normal.z(), 1e-3);
  }
};

// The wheel must have a `ground`. Where it is in several planes, they are blended by its depth in
// each: a footprint is then counted once, and does not jump as the nearest plane changes.
Bed BedOf(const WheelState& wheel);

}  // namespace rodasolo
