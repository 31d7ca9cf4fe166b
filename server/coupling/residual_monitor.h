// Detects inaccurate coupling. The guards keep every soil stable, but a run is accurate only if the
// applied forces follow those that the soil returned.
#pragma once

#include <cstdint>
#include <string>

#include "boundary/wheel_state.h"

namespace rodasolo {

// Sums one rover's impulse residual (returned less applied) over non-overlapping time windows, so
// that a jolt of any size affects at most two windows.
struct ResidualMonitor {
  // Returns true at the end of a window; the caller then calls EndWindow and resets the sums.
  bool AddSubstep(double dt);
  // `worst` is the greatest ResidualShare among the wheels.
  void EndWindow(double worst);
  void EndStep();
  // The problem and its remedy; empty if no step has been inaccurate.
  std::string Warning() const;

  double residual = 0;  // In the last window.
  double time = 0;      // s since the last window that was within the limit.
  uint64_t inaccurate_steps = 0;
  uint64_t substeps = 0;
};

// A wheel's residual (N·s) over a window T, relative to its weight: |sum| / (m g max(T, dt)).
double ResidualShare(const WheelState& wheel, const Vec3& sum, double dt, double gravity);

}  // namespace rodasolo
