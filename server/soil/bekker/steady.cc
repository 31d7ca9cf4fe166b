#include "soil/bekker/steady.h"

#include <algorithm>
#include <cmath>

#include "soil/bekker/tyre.h"

namespace rodasolo {
namespace {

constexpr double kCreepSpeed = 5e-4;  // m/s; the tangential forces fade out below it.
// The sinkage, in radii, below which ground counts as hard. The soft contact's rolling resistance
// is about 1% of the load there.
constexpr double kHardSinkage = 5e-4;

}  // namespace

ContactPlane ContactPlaneOf(const WheelState& wheel) {
  const Vec3 axle = wheel.Axle();
  const auto depth_in = [&](const Ground& ground) {
    const Vec3 rim = wheel.position + HubToRim(axle, ground.normal, wheel.radius);
    return (ground.point - rim).dot(ground.normal);
  };

  double sinkage = depth_in(*wheel.ground);
  Vec3 normal = wheel.ground->normal;
  double weights = sinkage > 0 ? Square(sinkage) : 0;
  for (const Ground& ground : wheel.more_ground) {
    const double depth = depth_in(ground);
    const double weight = depth > 0 ? Square(depth) : 0;
    weights += weight;
    // Clear of the ground, only the nearest plane counts.
    const double share = weights > 0 ? weight / weights : static_cast<double>(depth > sinkage);
    sinkage += share * (depth - sinkage);
    normal += share * (ground.normal - normal);
  }
  // The normals of opposite walls cancel.
  normal = normal.squaredNorm() > 1e-6 ? normal.normalized() : wheel.ground->normal;
  return {FrameOf(axle, normal), sinkage, wheel.ground->velocity};
}

SteadyLoads LoadsAtDepth(const Material& soil, const WheelState& wheel, double sinkage,
                         const WheelSpeeds& speeds, const Vec2& downhill, double deflection) {
  // Selects the leading arc. Resistance opposes the hub's motion, so it vanishes at rest.
  const double lead =
      std::clamp(speeds.hub / std::max(kStalled * std::abs(speeds.rim), kCreepSpeed), -1.0, 1.0);
  SteadyLoads loads;
  for (const double sign : {1.0, -1.0}) {
    const double share = (1 + sign * lead) / 2;
    if (share == 0) continue;
    const Penetration penetration{.depth = sinkage,
                                  .downhill = {sign * downhill.x(), downhill.y()},
                                  .deflection = deflection};
    const ArcLoads arc = LeadingArc(
        soil, wheel, penetration, {sign * speeds.hub, sign * speeds.rim, speeds.side}, kCreepSpeed);
    loads.normal += share * arc.normal;
    loads.traction += share * sign * arc.traction;
    loads.drawbar += share * sign * (arc.traction - arc.resistance);
    loads.side += share * arc.side;
  }
  return loads;
}

double SinkageUnder(const Material& soil, const WheelState& wheel, double load,
                    const WheelSpeeds& speeds, const Vec2& downhill) {
  const double deflection = DeflectionUnder(wheel, load);
  return SolveDepth({load, 0.05 * wheel.radius, wheel.radius, soil.n + 0.5, 1e-11},
                    [&](double depth) {
                      return LoadsAtDepth(soil, wheel, depth, speeds, downhill, deflection).normal;
                    });
}

void SetWrench(const WheelState& wheel, const ContactFrame& frame, const SteadyLoads& loads,
               ContactResult& contact) {
  const Vec3 axle = wheel.Axle();
  const Vec3 rim = HubToRim(axle, frame.normal, wheel.radius);
  const Vec3 across = loads.side * frame.side + loads.normal * frame.normal;
  contact.force = loads.drawbar * frame.heading + across;
  contact.torque = rim.cross(across) - wheel.TipRadius() * loads.traction * axle +
                   loads.twist * frame.heading.cross(axle);
  contact.point = wheel.position + rim;
  contact.normal = frame.normal;
  contact.in_contact = loads.normal > 0;
}

void SteadyContact(const Material& soil, const WheelState& wheel, ContactResult& contact) {
  const ContactPlane plane = ContactPlaneOf(wheel);
  const WheelSpeeds speeds = SpeedsOf(wheel, plane.frame, plane.velocity);
  const auto loads_at = [&](double deflection) {
    return LoadsAtDepth(soil, wheel, plane.sinkage - deflection, speeds, plane.Downhill(),
                        deflection);
  };
  const double deflection =
      BalanceDeflection(wheel, [&](double tried) { return loads_at(tried).normal; });
  SetWrench(wheel, plane.frame, loads_at(deflection), contact);
  contact.sinkage = plane.sinkage - deflection;
}

std::optional<double> HardGroundFriction(const Material& soil, const WheelState& wheel) {
  const double load = wheel.carried_mass * soil.gravity;
  const double max_depth = kHardSinkage * wheel.radius;
  const double deflection = DeflectionUnder(wheel, load);
  const auto bearing = [&](double depth) {
    return BothArcs(soil, wheel, {.depth = depth, .deflection = deflection}).load;
  };
  if (soil.shear_modulus_share == 0 || !(load > 0) || bearing(max_depth) < load)
    return std::nullopt;
  const double depth = SolveDepth({load, max_depth, max_depth, soil.n + 0.5, 1e-3}, bearing);
  const double pressure = load / (2 * HalfChord(wheel.radius, depth + deflection) * wheel.width);
  return std::min(soil.tan_friction + CohesionUnder(soil, pressure) / pressure, kMaxGrip);
}

}  // namespace rodasolo
