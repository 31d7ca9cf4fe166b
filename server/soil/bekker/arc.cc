#include "soil/bekker/arc.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "soil/bekker/tyre.h"

namespace rodasolo {
namespace {

// Gauss-Legendre nodes and weights on [0, 1]. The arcs on both sides of the pressure's peak share
// their nodal pressures. The error is under 0.1% on sand.
constexpr std::array<std::array<double, 2>, 5> kNodes = {
    {{0.0469100770306680, 0.1184634425280945},
     {0.2307653449471585, 0.2393143352496832},
     {0.5, 0.2844444444444444},
     {0.7692346550528415, 0.2393143352496832},
     {0.9530899229693320, 0.1184634425280945}}};

// Shear pulls a deep, locked wheel down. At least this share of the pressure's lift remains.
constexpr double kMinLift = 0.2;

constexpr double kWallFriction = 0.5;  // Of metal on sand, unless the soil's own is less.

// The share of the depth that compresses the soil, given `slip_sinkage` and `skid_sinkage`.
double Packing(const Material& soil, const SlipRatios& ratios) {
  const double scooped = soil.slip_sinkage * ratios.slip * (2 - ratios.slip);
  return 1 / (1 + std::sqrt(Square(scooped) + Square(soil.skid_sinkage * ratios.Ploughing())));
}

// Mohr-Coulomb strength, τ = cohesion + friction × σ, per unit of rim area.
struct Strength {
  double cohesion;  // Pa.
  double friction;
};

// Bekker's terms for a track with grousers of height h, in full once several are buried:
//   c' = c (1 + 2h/b) (1 + h/r),   tan φ' = tan φ (1 + 0.64 (h/b) acot(h/b))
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

// A locked wheel drags by at least tan φ × load, since one patch of its rim slides all the time.
// Janosi's law alone would give almost no drag over the short arc on firm ground.
void ApplyLockedFriction(const Material& soil, const WheelSpeeds& speeds, const SlipRatios& ratios,
                         ArcLoads& loads) {
  const double locked = 1 - std::abs(speeds.rim) / (kStalled * ratios.speed);
  if (locked <= 0 || ratios.travel == 0) return;
  const Vec2 direction = Vec2(speeds.hub, speeds.side) / ratios.travel;
  const double drag = -direction.dot(Vec2(loads.traction - loads.resistance, loads.side));
  const double shortfall = (soil.tan_friction * loads.normal - drag) * ratios.travel / ratios.speed;
  if (shortfall <= 0) return;
  loads.traction -= locked * shortfall * direction.x();
  loads.side -= locked * shortfall * direction.y();
}

// Rankine's passive resistance falls downhill, to zero at the angle of repose, so a skidding
// wheel's drag beyond plain sliding fades out. `strength` is shear strength over pressure.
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

// Integrates Rankine's passive pressure over the wheel's buried side, taken as a parabola:
//   p(z) = ρ g z Kp + 2 c √Kp,   Kp = tan²(45° + φ/2)
double PassiveThrust(const Material& soil, double radius, double depth) {
  const double buried = soil.passive_root * std::clamp(depth, 0.0, radius);
  const double weight = soil.density * soil.gravity * Square(buried) * 4 / 15;
  const double cohesion = soil.cohesion * buried * 4 / 3;
  return soil.bulldozing * 2 * HalfChord(radius, depth) * (weight + cohesion);
}

// Wong and Reece's wheel of radius r and width b. The angle t runs forward from straight down to
// the entry angle t1, z(t) is the rim's depth, and j(t) the shear displacement:
//   Bekker    σ(t) = (kc / b + kphi) (compaction + packing × z(t))^n, mirrored behind its peak
//   Janosi    τ(t) = grip × (c + σ tan φ)(1 − exp(−|j| / K)), along j
//             j(t) = r (t1 − t − (1 − slip)(sin t1 − sin t)), in straight driving
//   normal = r b ∫(σ cos t + τ sin t),   traction = r b ∫τ,   pull = r b ∫(τ cos t − σ sin t)
ArcLoads LeadingArc(const Material& soil, const WheelState& wheel, const Penetration& penetration,
                    const WheelSpeeds& speeds, double min_speed) {
  const double r = SubstituteRadius(wheel.radius, penetration);
  const double sin_entry = std::min(HalfChord(r, penetration.depth) / r, 1.0);
  const double entry = std::asin(sin_entry);
  const SlipRatios ratios(speeds, min_speed);
  // A tyre's long contact does not make the soil any firmer, so its own radius sets the looseness.
  const bool is_flat = r != wheel.radius;
  const double own_sine =
      is_flat ? std::min(HalfChord(wheel.radius, penetration.depth) / wheel.radius, 1.0)
              : sin_entry;
  const double looseness = Looseness(is_flat ? std::asin(own_sine) : entry);
  const double grousers = GrouserDensity(wheel);
  const DepthShares shares =
      SplitDepth(soil, r, penetration.pressed * penetration.depth, looseness, grousers, ratios);
  const ArcLoads untouched{.packing = penetration.pressed * shares.pressed * Packing(soil, ratios),
                           .backfill = penetration.pressed * shares.backfill,
                           .shear_modulus = ShearModulus(soil, r, entry, looseness),
                           .tyre_length = is_flat ? r * sin_entry : 0};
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
    const double below = std::max(0.0, penetration.depth - rise);
    pressures[i] = modulus * std::pow(penetration.compaction + loads.packing * below, soil.n);
    mean_pressure += kNodes[i][1] * pressures[i];
  }
  if (!(mean_pressure > 0)) return untouched;

  const Strength strength = StrengthUnder(soil, wheel, penetration.depth, mean_pressure);
  const double strength_ratio = strength.friction + strength.cohesion / mean_pressure;
  const double grip = GripFactor(soil, looseness, grousers, ratios.slip, ratios.skid) *
                      (1 + soil.slip_hardening * Square(Square(ratios.slip)));

  // These give the shear displacement in units of the shear modulus.
  const double scale = (wheel.TipRadius() + (r - wheel.radius)) / loads.shear_modulus;
  const double forward_flow = soil.forward_flow * std::sqrt(std::min(penetration.depth / r, 1.0)) *
                              Square(1 - ratios.drift);
  const Vec2 flow = SlopeFlow(soil, looseness, penetration.downhill, strength_ratio,
                              std::min(std::abs(speeds.rim), ratios.travel));
  const double rim = scale * speeds.rim / ratios.speed;
  const double hub = scale * (speeds.hub * (1 - forward_flow) - flow.x()) / ratios.speed;
  const double across = scale * (flow.y() - speeds.side) / (ratios.speed * soil.side_modulus_ratio);

  double lift = 0;
  double full_shear = 0;  // With the strength fully mobilised.
  double full_lift = 0;
  const auto add_node = [&](double span, double angle, double cos, double sin, double pressure) {
    const double limit = span * (strength.cohesion + strength.friction * pressure);
    const double swept = entry - angle;
    const Vec2 slid(rim * swept - hub * (sin_entry - sin), across * swept);
    const double length = std::max(slid.norm(), 1e-9);
    const Vec2 shear = slid * (grip * limit * (1 - std::exp(-length)) / length);
    lift += span * pressure * cos;
    loads.normal += shear.x() * sin;
    loads.traction += shear.x();
    loads.resistance += shear.x() * (1 - cos) + span * pressure * sin;
    loads.side += shear.y();
    full_shear += limit;
    full_lift += limit * sin;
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
  const double thrust = PassiveThrust(soil, r, penetration.depth);
  loads.side_slope = thrust / std::sqrt(ratios.TravelScale() * ratios.speed);
  const double pushed = loads.side_slope * std::abs(speeds.side);
  // Shear lifts a wheel that drives into this arc, and pulls down one that spins backward.
  loads.normal *= 2 * ArcChange(ratios.travel, speeds.rim) - 1;
  loads.normal = area * std::max(lift + loads.normal, kMinLift * lift);
  loads.traction *= area;
  // The wheel's side rubs along the wedge that it pushes.
  const double rubbing = std::min(kWallFriction, soil.tan_friction) * pushed;
  loads.resistance = area * loads.resistance + rubbing * speeds.hub / ratios.speed;
  loads.side = area * loads.side - std::copysign(pushed, speeds.side);
  ApplyLockedFriction(soil, speeds, ratios, loads);
  if (soil.slope_flow > 0) WeakenWedge(penetration.downhill, strength_ratio, speeds, ratios, loads);

  const double max_grip = std::max(1.0, GripFactor(soil, looseness, grousers, 1, 0)) *
                          (1 + std::max(0.0, soil.slip_hardening));
  // On a curved envelope, cohesion grows with the load much as friction does.
  loads.cohesive =
      strength_ratio > 0 && !soil.curved_envelope ? 1 - strength.friction / strength_ratio : 0;
  loads.max_drive = max_grip * full_shear / (lift + max_grip * full_lift);
  loads.max_brake = full_shear / std::max(lift - full_lift, kMinLift * lift);
  loads.max_side = (full_shear + thrust / area) / lift;
  return loads;
}

StandingLoad BothArcs(const Material& soil, const WheelState& wheel,
                      const Penetration& penetration) {
  if (!(penetration.depth > 0)) return {};
  // A standing tyre touches the soil over the chord that its whole drop cuts.
  const double drop = penetration.depth + penetration.deflection;
  const double half_chord = HalfChord(wheel.radius, drop);
  if (half_chord == 0) return {};
  // A circular segment has more area than a parabolic one, by 3π/8 for a half circle.
  const double sunk = std::min(penetration.depth / wheel.radius, 1.0);
  const double share = soil.mean_depth * (1 + sunk * (0.1 + 0.078 * sunk));
  const double pressed = penetration.compaction + share * penetration.depth;
  const double load =
      2 * half_chord * wheel.width * soil.Modulus(wheel.width) * std::pow(pressed, soil.n);
  return {load, load * (soil.n * share / pressed + 0.5 / drop)};
}

}  // namespace rodasolo
