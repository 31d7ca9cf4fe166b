#pragma once

#include "base/math.h"

namespace rodasolo {

struct DynamicsSettings {
  double gravity = kEarthGravity;  // m/s², along -Z.
  bool explicit_coupling = false;  // A soil's forces act as they come, with no guard.
  bool raycast = false;            // The soil holds the suspension and the drive: see raycast.h.
  bool ignores_grousers = false;   // The soil treats every wheel as smooth.
  bool rovers_collide = true;
  int max_iterations = 0;  // Renewals of friction's bounds in a solve.
  double tolerance = 0;    // The error left in a force, as a share of the rover's weight.
  double floor_depth = 0;  // Wheel radii of sinkage at which a rigid floor lies.
  int substeps = 1;        // The least in a step.
  int attempts = 1;        // The most queries for a substep.
  bool retries = false;    // The soil can take more than one, and gets them.

  // m/s²; gives tolerances and guards a scale where there is little or no gravity.
  double ScaleGravity() const { return gravity > 0.1 ? gravity : 0.1; }
};

}  // namespace rodasolo
