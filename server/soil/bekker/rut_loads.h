// How ruts and their walls change the loads on a steadily rolling wheel.
#pragma once

#include "soil/bekker/arc.h"

namespace rodasolo {

// The loads in an existing rut. The floor is already sheared, so the wheel pulls as a first pass
// does at the same load and slip, but with less compaction resistance and so less torque. `arc` is
// LeadingArc's result for the same arguments, and is returned unchanged on fresh soil.
ArcLoads LaterPass(const Material& soil, const WheelState& wheel, const Penetration& penetration,
                   const ArcLoads& arc, double load, const WheelSpeeds& speeds, double min_speed);

// A wheel that is deeper than its load requires climbs out at this gradient. By virtual work, the
// added resistance is normal force × gradient.
void AddClimbing(double gradient, const WheelSpeeds& speeds, ArcLoads& arc);

// Adds the passive thrust of a wall that the wheel drifts into. `wall_depth` (m) is the rim's depth
// below the wall's top, and `arc_depth` is the part of it that the arc already counts.
void AddSideWall(const Material& soil, double radius, double wall_depth, double arc_depth,
                 const WheelSpeeds& speeds, ArcLoads& arc);

}  // namespace rodasolo
