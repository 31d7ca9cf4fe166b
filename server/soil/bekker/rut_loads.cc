#include "soil/bekker/rut_loads.h"

#include <algorithm>
#include <cmath>

#include "soil/bekker/steady.h"

namespace rodasolo {
namespace {

constexpr double kMinCompaction = 1e-6;  // Of the depth.
// Force ratios are about twenty times less sensitive than the load, so this is enough.
constexpr double kLoadTolerance = 1e-3;

// The arc that carries `load` on fresh soil.
ArcLoads FirstPass(const Material& soil, const WheelState& wheel, const Penetration& penetration,
                   const ArcLoads& arc, double load, const WheelSpeeds& speeds, double min_speed) {
  // The load is proportional to √depth × mean pressure.
  const double firmer =
      1 + penetration.compaction / (soil.mean_depth * arc.packing * penetration.depth);
  const double exponent = soil.n + 0.5;
  const double guess =
      penetration.depth * std::pow(std::pow(firmer, soil.n) * load / arc.normal, 1 / exponent);
  ArcLoads first;
  SolveDepth({load, guess, std::max(penetration.depth, wheel.radius), exponent, kLoadTolerance},
             [&](double depth) {
               const Penetration undisturbed{depth, 0, penetration.pressed, penetration.downhill,
                                             penetration.deflection};
               first = LeadingArc(soil, wheel, undisturbed, speeds, min_speed);
               return first.normal;
             });
  return first.normal > 0 ? first : arc;
}

}  // namespace

ArcLoads LaterPass(const Material& soil, const WheelState& wheel, const Penetration& penetration,
                   const ArcLoads& arc, double load, const WheelSpeeds& speeds, double min_speed) {
  if (!(load > 0 && arc.normal > 0) || penetration.compaction <= kMinCompaction * penetration.depth)
    return arc;
  ArcLoads loads = FirstPass(soil, wheel, penetration, arc, load, speeds, min_speed);
  const double scale = arc.normal / loads.normal;
  const double traction = scale * loads.traction;
  const double resistance = scale * loads.resistance;
  const double pull = traction - resistance;

  loads.normal = arc.normal;
  loads.side *= scale;
  loads.side_slope *= scale;
  loads.resistance = arc.resistance;
  if (pull > 0) {
    // Some soils give pull at a slight skid. The rim must still supply the hub's power.
    if (speeds.rim > 0) {
      loads.resistance = std::max(arc.resistance, pull * (speeds.hub / speeds.rim - 1));
    }
    loads.traction = pull + loads.resistance;
  } else {
    // A partly towed wheel overcomes the same share of its resistance.
    loads.traction = traction > 0 ? traction * arc.resistance / resistance : traction;
  }
  return loads;
}

void AddClimbing(double gradient, const WheelSpeeds& speeds, ArcLoads& arc) {
  if (gradient <= 0) return;
  const double slope = gradient * arc.normal / SlipRatios(speeds, kRestSpeed).TravelScale();
  arc.resistance += slope * std::abs(speeds.hub);
  arc.side -= slope * speeds.side;
  arc.side_slope += slope;
  arc.max_side += gradient;
}

void AddSideWall(const Material& soil, double radius, double wall_depth, double arc_depth,
                 const WheelSpeeds& speeds, ArcLoads& arc) {
  if (wall_depth <= arc_depth || !(arc.normal > 0)) return;
  const double thrust =
      PassiveThrust(soil, radius, wall_depth) - PassiveThrust(soil, radius, arc_depth);
  const double slope = thrust / SlipRatios(speeds, kRestSpeed).speed;
  arc.side -= slope * speeds.side;
  arc.side_slope += slope;
  arc.max_side += thrust / arc.normal;
}

}  // namespace rodasolo
