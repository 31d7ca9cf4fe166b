// Integrates the stresses on a rigid wheel's rim, by Wong and Reece's model with refinements.
#pragma once

#include "boundary/wheel_geometry.h"
#include "soil/bekker/scaling.h"

namespace rodasolo {

// Caps shear over normal force, which cohesion would make unbounded at first contact.
inline constexpr double kMaxGrip = 2.9;

// The rim's penetration on one side of the hub.
struct Penetration {
  double depth = 0;       // m below the local soil surface.
  double compaction = 0;  // m by which earlier passes compressed that soil.
  double pressed = 1;     // The share of the depth that was not dug out.
  // The downhill direction in (travel, side) axes. Its length is the slope's tangent.
  Vec2 downhill = Vec2::Zero();
  double deflection = 0;  // m by which a tyre is flattened; `depth` is then that of its tread.
};

// The forces on a steadily rolling wheel, in N. Signs are for travel along its heading.
struct ArcLoads {
  double normal = 0;
  double traction = 0;       // Tangent to the grousers' tips; positive drives forward.
  double resistance = 0;     // Traction less the drawbar pull.
  double side = 0;           // Along the contact's side.
  double side_slope = 0;     // N·s/m; the part of `side` that is not shear, over the side speed.
  double packing = 1;        // The share of the depth that compresses the soil.
  double backfill = 0;       // The share of the depth that is dug out and redeposited behind.
  double shear_modulus = 0;  // m; Janosi's K under this arc.
  double tyre_length = 0;    // m of a tyre's contact along the ground; 0 for a rigid wheel.
  double cohesive = 0;       // The share of the shear strength that is cohesion.
  // The limits at this depth for any slip, as ratios to the normal force.
  double max_drive = 0;
  double max_brake = 0;
  double max_side = 0;
};

// The loads on the arc ahead of the hub. They depend only on the ratios of the speeds, down to
// `min_speed` (m/s), below which the shear fades out.
ArcLoads LeadingArc(const Material& soil, const WheelState& wheel, const Penetration& penetration,
                    const WheelSpeeds& speeds, double min_speed);

// A wheel that is pressed straight down, with both arcs in contact.
struct StandingLoad {
  double load = 0;       // N.
  double stiffness = 0;  // N/m, as it sinks further.
};

StandingLoad BothArcs(const Material& soil, const WheelState& wheel,
                      const Penetration& penetration);

// N; Rankine's passive thrust on the side of a wheel that is `depth` (m) below the soil beside it.
double PassiveThrust(const Material& soil, double radius, double depth);

// The distance along the ground from the hub to the entry point, in m.
double HalfChord(double radius, double depth);

}  // namespace rodasolo
