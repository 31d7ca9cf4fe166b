// An ideal inertial measurement unit at the chassis's centre of mass, in the chassis's frame.
#pragma once

#include <optional>

#include "base/math.h"

namespace rodasolo {

struct Imu {
  // The specific force is  f = Rᵀ·(Δv / h + g·ẑ),  where R is the orientation at the start of the
  // substep h. It is averaged over the `step_time` (s) that the step has covered so far.
  void Update(const Motion& before, const Motion& after, double gravity, double dt,
              double step_time) {
    const Vec3 now =
        before.orientation.conjugate() *
        ((after.linear_velocity - before.linear_velocity) / dt + gravity * Vec3::UnitZ());
    const double share = dt / step_time;
    specific_force = (1 - share) * specific_force.value_or(now) + share * now;
  }

  // m/s². Before the first step, it is the reading at rest.
  Vec3 Acceleration(const Motion& chassis, double gravity) const {
    return specific_force ? *specific_force : chassis.orientation.conjugate() * Vec3(0, 0, gravity);
  }

  // rad/s.
  static Vec3 AngularVelocity(const Motion& chassis) {
    return chassis.orientation.conjugate() * chassis.angular_velocity;
  }

  std::optional<Vec3> specific_force;  // m/s²; the mean over the last step, if there was one.
};

}  // namespace rodasolo
