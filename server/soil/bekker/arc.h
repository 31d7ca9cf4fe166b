// The stresses on a rigid wheel's rim, summed: Wong and Reece's wheel, and its refinements.
#pragma once

#include "boundary/wheel_geometry.h"
#include "soil/bekker/material.h"
#include "soil/bekker/slip.h"

namespace rodasolo {

// The most shear, over the normal force. Cohesion alone would give any ratio at first touch.
inline constexpr double kMaxGrip = 2.9;

// How a wheel meets the soil on one side of its hub.
struct Bite {
  double depth = 0;       // m of the rim below the soil that it meets.
  double compaction = 0;  // m by which earlier wheels have pressed that soil.
  double pressed = 1;     // The share of the depth that was not dug out.
  Vec2 downhill =
      Vec2::Zero();  // Along the travel and the side; its length is the slope's tangent.
};

// N on a wheel that rolls steadily. Signs are for travel along its heading.
struct ArcLoads {
  double normal = 0;
  double traction = 0;    // Tangent to the grousers' tips; positive drives forward.
  double resistance = 0;  // Traction less the drawbar pull.
  double side = 0;        // Along the contact's side.
  double side_slope = 0;  // N·s/m; the part of `side` that is not shear, over the side speed.
  double packing = 1;     // The share of the depth that presses the soil, and does not displace it.
  double backfill = 0;    // The share of the depth that the rim digs out and puts back behind it.
  double shear_modulus = 0;  // m; Janosi's K under this arc.
  double cohesive = 0;       // The share of the shear strength that is cohesion.
  // Over the normal force: the most that any slip could give at this depth.
  double most_drive = 0;
  double most_brake = 0;
  double most_side = 0;
};

// The arc ahead of the hub bears. Only the ratios of the speeds count, down to `least_pace` (m/s),
// below which the shear fades out.
ArcLoads LeadingArc(const Material& soil, const WheelState& wheel, const Bite& bite,
                    const WheelSpeeds& speeds, double least_pace);

// A wheel that is pressed straight down, so that both arcs bear.
struct Standing {
  double load = 0;       // N.
  double stiffness = 0;  // N/m, as it sinks further.
};

Standing BothArcs(const Material& soil, const WheelState& wheel, const Bite& bite);

// N; Rankine's passive thrust on the side of a wheel that is `depth` (m) below the soil beside it.
double PassiveThrust(const Material& soil, double radius, double depth);

// m from the hub to where the rim meets the soil, along the ground.
double HalfChord(double radius, double depth);

}  // namespace rodasolo
