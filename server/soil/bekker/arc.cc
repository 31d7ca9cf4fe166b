#include "soil/bekker/arc.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "soil/bekker/scaling.h"

namespace rodasolo {
namespace {

// Gauss-Legendre nodes and weights on [0, 1]. The arcs before and behind the peak of pressure have
// the same pressures at them, and the sums are within 0.1% of the integrals on sand.
constexpr std::array<std::array<double, 2>, 5> kNodes = {
    {{0.0469100770306680, 0.1184634425280945},
     {0.2307653449471585, 0.2393143352496832},
     {0.5, 0.2844444444444444},
     {0.7692346550528415, 0.2393143352496832},
     {0.9530899229693320, 0.1184634425280945}}};

// The shear on a deep, locked wheel pulls it down. It is left this share of the pressure's lift.
constexpr double kMinLift = 0.2;

constexpr double kWallFriction = 0.5;  // Of metal on sand, unless the soil's own is less.

// The pressed share of the depth, by the textbook's refinements for slip and skid.
double Packing(const Material& soil, const SlipRatios& ratios) {
  const double scooped = soil.slip_sinkage * ratios.slip * (2 - ratios.slip);
  return 1 / (1 + std::sqrt(Square(scooped) + Square(soil.skid_sinkage * ratios.Ploughing())));
}

// Shear strength = cohesion + friction × pressure, for each unit of the rim's area.
struct Strength {
  double cohesion;  // Pa.
  double friction;
};

// Grousers shear the soil at their tips and along both their ends, by Bekker's terms for a track.
// That takes full effect once several are in the soil at a time.
Strength StrengthUnder(const Material& soil, const WheelState& wheel, double depth,
                       double pressure) {
  const double cohesion = CohesionUnder(soil, pressure);
  const double tips = wheel.TipRadius();
  if (!soil.track_grousers || tips == wheel.radius) return {cohesion, soil.tan_friction};
  const double height = wheel.grousers.height;
  const double buried = wheel.grousers.count * std::sqrt(2 * (depth + height) / tips) / kPi;
  const double share = -std::expm1(-buried);
  const double aspect = height / wheel.width;
  return {cohesion * (1 + share * ((1 + 2 * aspect) * tips / wheel.radius - 1)),
          soil.tan_friction * (1 + share * 0.64 * aspect * std::atan(1 / aspect))};
}

// However short its arc, a locked wheel drags at least as Coulomb friction does, since the same
// patch of its rim rubs all the way. Janosi's law alone would let it glide over firm ground.
void ApplyLockedFriction(const Material& soil, const WheelSpeeds& speeds, const SlipRatios& ratios,
                         ArcLoads& loads) {
  const double locked = 1 - std::abs(speeds.rim) / (kStalled * ratios.speed);
  if (locked <= 0 || ratios.travel == 0) return;
  const Vec2 way = Vec2(speeds.hub, speeds.side) / ratios.travel;
  const double drag = -way.dot(Vec2(loads.traction - loads.resistance, loads.side));
  const double shortfall = (soil.tan_friction * loads.normal - drag) * ratios.travel / ratios.speed;
  if (shortfall <= 0) return;
  loads.traction -= locked * shortfall * way.x();
  loads.side -= locked * shortfall * way.y();
}

// The wedge that a skidding wheel pushes downhill has less soil to lean on, and none at the angle
// of repose, as in Rankine's theory for sloping ground. So the drag beyond plain sliding fades out.
// `strength` is the soil's shear strength over the pressure.
void WeakenWedge(const Vec2& downhill, double strength, const WheelSpeeds& speeds,
                 const SlipRatios& ratios, ArcLoads& loads) {
  const double descent = downhill.dot(Vec2(speeds.hub, speeds.side)) / ratios.speed;
  const double drag = Vec2(loads.traction - loads.resistance, loads.side).norm();
  if (descent <= 0 || drag <= strength * loads.normal) return;
  const double lost = Square(ratios.skid * descent / std::max(descent, strength));
  const double kept = 1 - lost * (1 - strength * loads.normal / drag);
  loads.traction *= kept;
  loads.resistance *= kept;
  loads.side *= kept;
}

}  // namespace

double HalfChord(double radius, double depth) {
  const double within = std::clamp(depth, 0.0, radius);
  return std::sqrt(within * (2 * radius - within));
}

// The passive pressure is summed over the buried segment of the wheel's side, taken as a parabola.
double PassiveThrust(const Material& soil, double radius, double depth) {
  const double buried = soil.passive_root * std::clamp(depth, 0.0, radius);
  const double weight = soil.density * soil.gravity * Square(buried) * 4 / 15;
  const double cohesion = soil.cohesion * buried * 4 / 3;
  return soil.bulldozing * 2 * HalfChord(radius, depth) * (weight + cohesion);
}

// With t the angle forward of straight down, and t1 the entry angle:
//   pressure  σ(t) = k (compaction + packing × depth of the rim at t)^n, mirrored behind its peak
//   shear     τ(t) = grip × (c + σ tan φ)(1 − exp(−|j| / K)), along the shear displacement j(t)
//   normal = r b ∫(σ cos t + τ sin t),   traction = r b ∫τ,   pull = r b ∫(τ cos t − σ sin t)
ArcLoads LeadingArc(const Material& soil, const WheelState& wheel, const Bite& bite,
                    const WheelSpeeds& speeds, double least_pace) {
  const double r = wheel.radius;
  const double sin_entry = std::min(HalfChord(r, bite.depth) / r, 1.0);
  const double entry = std::asin(sin_entry);
  const SlipRatios ratios(speeds, least_pace);
  const double looseness = Looseness(entry);
  const double grousers = GrouserDensity(wheel);
  const DepthShares shares =
      SplitDepth(soil, r, bite.pressed * bite.depth, looseness, grousers, ratios);
  const ArcLoads untouched{.packing = bite.pressed * shares.pressed * Packing(soil, ratios),
                           .backfill = bite.pressed * shares.backfill,
                           .shear_modulus = ShearModulus(soil, r, entry, looseness)};
  if (entry == 0) return untouched;
  ArcLoads loads = untouched;

  const double peak = entry * (soil.peak_stress_c1 + soil.peak_stress_c2 * ratios.slip +
                               soil.peak_stress_c3 * ratios.skid);
  const double modulus = soil.Modulus(wheel.width);
  std::array<Vec2, kNodes.size()> ahead;  // The cosine and sine at each node ahead of the peak.
  std::array<double, kNodes.size()> pressures;
  double mean_pressure = 0;
  for (size_t i = 0; i < kNodes.size(); ++i) {
    const double angle = entry - kNodes[i][0] * (entry - peak);
    ahead[i] = {std::cos(angle), std::sin(angle)};
    const double rise = r * Square(ahead[i].y()) / (1 + ahead[i].x());
    const double below = std::max(0.0, bite.depth - rise);
    pressures[i] = modulus * std::pow(bite.compaction + loads.packing * below, soil.n);
    mean_pressure += kNodes[i][1] * pressures[i];
  }
  if (!(mean_pressure > 0)) return untouched;

  const Strength strength = StrengthUnder(soil, wheel, bite.depth, mean_pressure);
  const double strength_ratio = strength.friction + strength.cohesion / mean_pressure;
  const double grip = GripFactor(soil, looseness, grousers, ratios.slip, ratios.skid) *
                      (1 + soil.slip_hardening * Square(Square(ratios.slip)));

  // These give the shear displacement in units of the shear modulus.
  const double scale = wheel.TipRadius() / loads.shear_modulus;
  const double forward_flow =
      soil.forward_flow * std::sqrt(std::min(bite.depth / r, 1.0)) * Square(1 - ratios.drift);
  const Vec2 flow = SlopeFlow(soil, looseness, bite.downhill, strength_ratio,
                              std::min(std::abs(speeds.rim), ratios.travel));
  const double rim = scale * speeds.rim / ratios.speed;
  const double hub = scale * (speeds.hub * (1 - forward_flow) - flow.x()) / ratios.speed;
  const double across = scale * (flow.y() - speeds.side) / (ratios.speed * soil.side_modulus_ratio);

  double lift = 0;
  double full_shear = 0;  // With the strength fully mobilised.
  double full_lift = 0;
  const auto add_node = [&](double span, double angle, double cos, double sin, double pressure) {
    const double most = span * (strength.cohesion + strength.friction * pressure);
    const double swept = entry - angle;
    const Vec2 slid(rim * swept - hub * (sin_entry - sin), across * swept);
    const double length = std::max(slid.norm(), 1e-9);
    const Vec2 shear = slid * (grip * most * (1 - std::exp(-length)) / length);
    lift += span * pressure * cos;
    loads.normal += shear.x() * sin;
    loads.traction += shear.x();
    loads.resistance += shear.x() * (1 - cos) + span * pressure * sin;
    loads.side += shear.y();
    full_shear += most;
    full_lift += most * sin;
  };
  for (size_t i = 0; i < kNodes.size(); ++i) {
    const auto& [node, weight] = kNodes[i];
    add_node(weight * (entry - peak), entry - node * (entry - peak), ahead[i].x(), ahead[i].y(),
             pressures[i]);
    add_node(weight * peak, node * peak, std::cos(node * peak), std::sin(node * peak),
             pressures[i]);
  }
  if (!(lift > 0)) return untouched;

  const double area = r * wheel.width;
  const double thrust = PassiveThrust(soil, r, bite.depth);
  loads.side_slope = thrust / std::sqrt(ratios.TravelScale() * ratios.speed);
  const double pushed = loads.side_slope * std::abs(speeds.side);
  // Shear lifts a wheel that drives into this arc, and pulls down one that spins the other way.
  loads.normal *= 2 * ArcChange(ratios.travel, speeds.rim) - 1;
  loads.normal = area * std::max(lift + loads.normal, kMinLift * lift);
  loads.traction *= area;
  // The wheel's side rubs along the wedge that it pushes.
  const double rubbing = std::min(kWallFriction, soil.tan_friction) * pushed;
  loads.resistance = area * loads.resistance + rubbing * speeds.hub / ratios.speed;
  loads.side = area * loads.side - std::copysign(pushed, speeds.side);
  ApplyLockedFriction(soil, speeds, ratios, loads);
  if (soil.slope_flow > 0) WeakenWedge(bite.downhill, strength_ratio, speeds, ratios, loads);

  const double most_grip = std::max(1.0, GripFactor(soil, looseness, grousers, 1, 0)) *
                           (1 + std::max(0.0, soil.slip_hardening));
  // On a curved envelope, cohesion grows with the load much as friction does.
  loads.cohesive =
      strength_ratio > 0 && !soil.curved_envelope ? 1 - strength.friction / strength_ratio : 0;
  loads.most_drive = most_grip * full_shear / (lift + most_grip * full_lift);
  loads.most_brake = full_shear / std::max(lift - full_lift, kMinLift * lift);
  loads.most_side = (full_shear + thrust / area) / lift;
  return loads;
}

Standing BothArcs(const Material& soil, const WheelState& wheel, const Bite& bite) {
  const double half_chord = HalfChord(wheel.radius, bite.depth);
  if (half_chord == 0) return {};
  // A circle's segment is fuller than a parabola's: by 4/π × 2/3 when it is a half.
  const double sunk = std::min(bite.depth / wheel.radius, 1.0);
  const double share = soil.mean_depth * (1 + sunk * (0.1 + 0.078 * sunk));
  const double pressed = bite.compaction + share * bite.depth;
  const double load =
      2 * half_chord * wheel.width * soil.Modulus(wheel.width) * std::pow(pressed, soil.n);
  return {load, load * (soil.n * share / pressed + 0.5 / bite.depth)};
}

}  // namespace rodasolo
