// Decides, in adaptive mode, whether a wheel runs on the Bekker soil or on particles.
#pragma once

#include "boundary/wheel_state.h"
#include "soil/sph/settings.h"

namespace rodasolo::hybrid {

// Thresholds on slip and sinkage alone would cycle wherever the Bekker soil is over one and the
// particles are under it, because both depend on the soil that is in use. So a wheel also needs a
// reason to expect the Bekker soil to do better than it did: different ground, or less pull.
//
// It is saved byte for byte, so it holds only doubles, and new fields go at the end.
struct AdaptiveSwitch {
  double share = 0;  // Of the answer that is the particles'.
  double slip = 0;   // Smoothed.
  double hold = 0;   // s for which it stays on particles once it is under the thresholds.

  Vec3 force = Vec3::Zero();  // N, that the soil applied; smoothed.
  // The ground's unit normal when the Bekker soil last passed a threshold; zero once forgotten.
  Vec3 failed_normal = Vec3::Zero();
  double failed_pull = 0;  // The least pull over load at which it has done so on that ground.
  double travel = 0;       // Wheel radii covered on the Bekker soil since then.

  // Moves `share` toward 0 or 1 for a step of `dt` (s). The wheel is as the ground sees it.
  void Update(const WheelState& wheel, const Thresholds& thresholds, double dt);
};

}  // namespace rodasolo::hybrid
