#include "soil/bekker/scaling.h"

namespace rodasolo {
namespace {

// rad; the entry angle at which soil counts as half loose. It is a sinkage of 0.02 radii, just
// under the shallowest in the measured sands.
constexpr double kLooseAngle = 0.2;
// Grousers whose heights add up to this many radii give 63% of their greatest effect.
constexpr double kGrouserScale = 1.5;
// The maximum that cohesion adds to the friction coefficient, on a curved envelope.
constexpr double kMaxCohesionShare = 0.25;
// A floor on f in the shear modulus, which keeps the slip curve continuous on hard ground.
constexpr double kMinLooseness = 0.01;

}  // namespace

double Looseness(double entry_angle) {
  return Square(entry_angle) / (Square(entry_angle) + Square(kLooseAngle));
}

double GrouserDensity(const WheelState& wheel) {
  const double heights = wheel.grousers.count * wheel.grousers.height;
  return heights > 0 ? 1 - std::exp(-heights / (kGrouserScale * wheel.radius)) : 0;
}

double ShearModulus(const Material& soil, double radius, double entry_angle, double looseness) {
  if (soil.shear_modulus_share == 0) return soil.shear_modulus;
  return soil.shear_modulus_share * std::max(looseness, kMinLooseness) * radius *
         std::max(entry_angle, 1e-6);
}

DepthShares SplitDepth(const Material& soil, double radius, double depth, double looseness,
                       double grouser_density, const SlipRatios& ratios) {
  // In driving slip, `speed` is the rim's.
  const double thrown = Square(ratios.speed) / (Square(ratios.speed) + soil.gravity * radius);
  const double scooping =
      (soil.excavation + soil.grouser_excavation * looseness * grouser_density) *
      Square(ratios.slip) * (1 + thrown);
  const double digging = looseness * (scooping + soil.ploughing * ratios.Ploughing());
  if (digging == 0 || depth <= 0) return {};
  const double sunk = depth / radius;
  const double pressed = 4 * sunk / Square(digging + std::sqrt(Square(digging) + 4 * sunk));
  return {pressed, (1 - pressed) * looseness * scooping / digging};
}

double CohesionUnder(const Material& soil, double pressure) {
  if (!soil.curved_envelope) return soil.cohesion;
  return soil.cohesion * pressure / (pressure + soil.cohesion / kMaxCohesionShare);
}

double GripFactor(const Material& soil, double looseness, double grouser_density, double slip,
                  double skid) {
  const double rim = 1 - (1 - soil.rim_grip) * (1 - grouser_density / 2) * (1 - skid);
  const double paddles = 1 + soil.grouser_grip * grouser_density * Square(Square(slip));
  return 1 + looseness * (rim * paddles - 1);
}

Vec2 SlopeFlow(const Material& soil, double looseness, const Vec2& downhill, double strength,
               double rolling_speed) {
  return downhill * (soil.slope_flow * looseness * rolling_speed /
                     std::max({downhill.norm(), strength, 1e-9}));
}

}  // namespace rodasolo
