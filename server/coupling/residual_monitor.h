// Notices when a rover's result is not the soil's own. The guards keep every soil stable, but only
// a run in which the applied forces follow the returned ones is accurate.
#pragma once

#include <cstdint>
#include <string>

#include "boundary/wheel_state.h"

namespace rodasolo {

// The difference between the returned and the applied impulse is summed over windows of time, which
// do not overlap. So a jolt of any size counts in two windows at most. One of these serves a rover.
struct ResidualMonitor {
  // Counts a substep of `dt` (s). Returns whether it ends a window; the caller then calls
  // EndWindow, and starts the wheels' sums again.
  bool AddSubstep(double dt);
  // `worst` is the greatest ResidualShare among the wheels.
  void EndWindow(double worst);
  void EndStep();
  // What went wrong and the remedy, or nothing if no step has been inaccurate.
  std::string Warning() const;

  double residual = 0;  // In the last window.
  double time = 0;      // s since the last window that was within the limit.
  uint64_t inaccurate_steps = 0;
  uint64_t substeps = 0;
};

// A wheel's sum (N·s) over a window, as a share of its weight's impulse. `dt` (s) is the last
// substep.
double ResidualShare(const WheelState& wheel, const Vec3& sum, double dt, double gravity);

}  // namespace rodasolo
