#include "coupling/residual_monitor.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "coupling/tuning.h"

namespace rodasolo {

double ResidualShare(const WheelState& wheel, const Vec3& sum, double dt, double gravity) {
  const double weight_impulse =
      wheel.carried_mass * gravity * std::max(dt, kTuning.residual_window);
  return weight_impulse > 0 ? sum.norm() / weight_impulse : 0;
}

bool ResidualMonitor::AddSubstep(double dt) {
  ++substeps;
  const double windows = std::floor(time / kTuning.residual_window);
  time += dt;
  return std::floor(time / kTuning.residual_window) > windows;
}

void ResidualMonitor::EndWindow(double worst) {
  residual = worst;
  if (worst <= kTuning.residual_limit) time = 0;
}

void ResidualMonitor::EndStep() {
  if (time >= kTuning.residual_persistence) ++inaccurate_steps;
}

std::string ResidualMonitor::Warning() const {
  if (inaccurate_steps == 0) return "";
  return absl::StrCat(
      "the forces applied to the wheels have stayed over ", 100 * kTuning.residual_limit,
      "% of their load away from those that the soil returned, so this result is not the soil's "
      "own. If the floor guard acted, the rover has sunk to `solver.floor_depth`. If another did, "
      "find the "
      "soil's fault with `rodasolo check-soil`. If none did, raise `solver.substeps`");
}

}  // namespace rodasolo
