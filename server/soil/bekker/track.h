// Writes footprints to the rut map, and samples it. A wheel writes only cells that its axle has
// passed and reads only cells ahead of it, so it does not meet its own rut until it reverses.
#pragma once

#include "soil/rut_map.h"

namespace rodasolo {

// A wheel's lowest line, projected onto the XY plane.
struct Axle {
  Vec2 center = Vec2::Zero();    // m.
  Vec2 heading = Vec2::UnitX();  // Unit.

  Vec2 Side() const { return {-heading.y(), heading.x()}; }
};

// The rut that a wheel leaves between two positions.
struct Stamp {
  Axle from;
  Axle to;
  double radius = 0;       // m, of the wheel.
  double half_width = 0;   // m.
  double depth = 0;        // m below the undisturbed surface.
  double added_depth = 0;  // m of `depth` that this wheel added; 0 if there is nothing to write.
  double packing = 1;      // The share of `added_depth` that compressed the soil.
  double berm = 0;         // The share of its volume that is heaped beside it.
  double lifted = 0;       // 1 if the wheel was removed, and leaves its whole imprint at `to`.
  double pit = 0;          // 1 if it is leaving a pit, whose near wall stays behind `from`.
};

void ApplyStamp(const Stamp& stamp, RutMap& map);

// The mean over a line across the wheel's width, whose middle is `offset` (m along the heading and
// the side) from the axle's.
Rut MeanRutAcross(const RutMap& map, const Axle& axle, const Vec2& offset, double half_width);

}  // namespace rodasolo
