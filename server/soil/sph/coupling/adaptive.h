// Decides, in adaptive mode, whether a wheel runs on the Bekker soil or on particles.
#pragma once

#include "boundary/wheel_state.h"
#include "soil/sph/settings.h"

namespace rodasolo::sph {

// Slip and sinkage depend on the soil in use, so thresholds alone would cycle wherever the Bekker
// soil exceeds one and the particles do not. A wheel therefore returns to the Bekker soil only on
// different ground, or with less pull than when that soil last failed.
struct AdaptiveSwitch {
  double share = 0;  // The particles' weight in the contact, from 0 to 1.
  double slip = 0;   // Smoothed.
  double hold = 0;   // s for which it stays on particles once it is under the thresholds.

  Vec3 force = Vec3::Zero();  // N, that the soil applied; smoothed.
  // The ground's unit normal when the Bekker soil last passed a threshold; zero once forgotten.
  Vec3 failed_normal = Vec3::Zero();
  double failed_pull = 0;  // The lowest pull over load at which it did so on that ground.
  double travel = 0;       // Wheel radii covered on the Bekker soil since then.

  // Puts the wheel on particles at once, where the Bekker soil cannot know the surface.
  void Force();

  // Moves `share` toward 0 or 1 over `dt` (s). The wheel is in the ground's frame.
  void Update(const WheelState& wheel, const Thresholds& thresholds, double dt);
};

}  // namespace rodasolo::sph
