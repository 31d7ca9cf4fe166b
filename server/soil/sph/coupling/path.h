// The path along which the soil moves a wheel or a body through a step.
#pragma once

#include "base/math.h"

namespace rodasolo::sph {

// The soil advances a part at the query's velocity, and the body side at the next one. The
// difference is removed over the following steps, so that the part never jumps.
struct PathTracker {
  double dt = 0;                 // s, of the last query; 0 before the first.
  Vec3 hub = Vec3::Zero();       // m; where the soil's step left its origin.
  Vec3 spin = Vec3::Zero();      // rad/s, in the query.
  Vec3 turn_lag = Vec3::Zero();  // rad still to be removed.
  double sinking_speed = 0;      // m/s into the ground, in the query.

  // Plastic deformation cannot be undone. So a part that is in the air, or has only just begun to
  // sink, is not extrapolated further into the soil than it has been observed to go. Returns the
  // m/s to take off `sinking` (m/s), at this clearance (m), for a step of `next_dt` (s).
  double ExcessSinking(double sinking, double clearance, double next_dt);

  // Its pose now and its velocities through the soil, for the coming step. `step_dt` is that of a
  // step that is not split. A lag over `max_lag` (m) is a jump, and is dropped. `correction` (m/s)
  // is added to the velocity.
  Motion Follow(const Motion& part, double next_dt, double step_dt, double max_lag,
                const Vec3& correction);
};

}  // namespace rodasolo::sph
