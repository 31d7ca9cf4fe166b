// The sensors that accumulate a reading as the simulation steps. None of them affects the motion.
#pragma once

#include "sensors/imu.h"
#include "sensors/odometry.h"

namespace rodasolo {

// What one substep offers to the sensors.
struct SensorInput {
  const Motion& before;     // The chassis at the start of the substep.
  const Motion& after;      // And at its end.
  PlanarTwist wheel_twist;  // The motion that the wheels' rotation implies.
  double gravity = 0;       // m/s², along -Z.
  double dt = 0;            // s.
  double step_time = 0;     // s of the current step that are done, including this substep.
};

struct SensorState {
  Imu imu;
  Odometry odometry;
};

inline void UpdateSensors(const SensorInput& input, SensorState& sensors) {
  sensors.imu.Update(input.before, input.after, input.gravity, input.dt, input.step_time);
  sensors.odometry.Update(input.wheel_twist, input.dt);
}

}  // namespace rodasolo
