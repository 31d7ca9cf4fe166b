#include "soil/bekker/hard_ground.h"

#include "soil/bekker/arc.h"
#include "soil/bekker/depth_search.h"
#include "soil/bekker/scaling.h"

namespace rodasolo {
namespace {

// Radii that a standing wheel sinks on the softest ground that counts as hard. There, a soft
// contact has a rolling resistance of about 1% of the load.
constexpr double kHardSinkage = 5e-4;

}  // namespace

std::optional<double> HardGroundFriction(const Material& soil, const WheelState& wheel) {
  const double load = wheel.carried_mass * soil.gravity;
  const double deepest = kHardSinkage * wheel.radius;
  const auto bearing = [&](double depth) { return BothArcs(soil, wheel, {.depth = depth}).load; };
  if (soil.shear_modulus_share == 0 || !(load > 0) || bearing(deepest) < load) return std::nullopt;
  const double depth = DepthThatBears({load, deepest, deepest, soil.n + 0.5, 1e-3}, bearing);
  const double pressure = load / (2 * HalfChord(wheel.radius, depth) * wheel.width);
  return std::min(soil.tan_friction + CohesionUnder(soil, pressure) / pressure, kMaxGrip);
}

}  // namespace rodasolo
