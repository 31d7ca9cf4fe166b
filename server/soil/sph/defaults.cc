#include "soil/sph/defaults.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::hybrid {
namespace {

constexpr double kSpacingsPerRadius = 6;
constexpr double kMinSpacingsPerWidth = 4;

// Young's modulus over the stress scale. It keeps the elastic sinkage to a few percent of the
// radius. Real sand is stiffer, but the number of substeps grows with the square root.
constexpr double kStiffnessRatio = 40;
// The load over ρ g r² b that is assumed for a wheel whose carried mass is not given.
constexpr double kTypicalLoadRatio = 2;
// m/s². In weaker gravity the motors set the stresses, and not the weight.
constexpr double kMinScaleGravity = 1;

// The coupling step over √(radius / gravity). A free wheel falls a tenth of its radius in it.
constexpr double kCouplingStepRatio = 0.32;

}  // namespace

double DefaultSpacing(double radius, double width) {
  const double across = std::ceil(kSpacingsPerRadius * width / radius - 1e-9);
  return width / std::max(kMinSpacingsPerWidth, across);
}

// E = k (W / (r b) + ρ g r): the wheel's nominal pressure plus the overburden one radius down.
double StiffnessUnder(const WheelState& wheel, const Settings& settings, double gravity) {
  if (!settings.scales_stiffness) return settings.medium.stiffness;
  const double overburden = settings.medium.density * wheel.radius;  // kg/m².
  const double pressure = wheel.carried_mass > 0 ? wheel.carried_mass / (wheel.radius * wheel.width)
                                                 : kTypicalLoadRatio * overburden;
  return kStiffnessRatio * (pressure + overburden) * std::max(gravity, kMinScaleGravity);
}

double MaxCouplingStep(double radius, double gravity) {
  return kCouplingStepRatio * std::sqrt(radius / std::max(gravity, kMinScaleGravity));
}

}  // namespace rodasolo::hybrid
