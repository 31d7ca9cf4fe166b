// A wheel's present footprint. It is continuous state of the wheel's own, and reaches the map only
// as the wheel leaves it, so a first pass depends on neither the map's cells, the speed nor the
// step.
#pragma once

#include <array>

#include "boundary/contact_result.h"
#include "soil/bekker/bearing.h"
#include "soil/bekker/shear.h"
#include "soil/bekker/track.h"

namespace rodasolo {

// As a query left it. A new field must join the list in memory.cc.
struct Footprint {
  // The query.
  double dt = 0;                 // s; 0 before the first.
  Vec3 position = Vec3::Zero();  // m; the hub.
  Vec3 normal = Vec3::UnitZ();   // Unit; the ground's.
  double speed = 0;              // m/s, of the hub.
  Vec2 carried = Vec2::Zero();   // m that the ground has moved, and the map with it.

  // The soil under the wheel.
  std::array<Rut, 2> sides;  // What it meets ahead of its hub, then behind.
  double bottom = 0;         // m below the undisturbed surface, where the load would be gone.
  double load = 0;           // N in the soil's spring.
  double unearned = 0;       // m of `bottom` that no applied load has supported.
  double dug = 0;            // m that the wheel has scooped out by spinning on the spot.
  double packing = 1;        // The share of its depth that pressed the soil.
  double backfill = 0;       // The share of its depth that it fills in again behind itself.
  Grip grip;
  Bearing::Line line;    // The normal force that was promised.
  double predicted = 0;  // N that it would give a free wheel; 0 with no load.

  Axle axle;     // Where the wheel is.
  Axle written;  // Where the map was last brought up to.
  Stamp stamp;   // What goes into the map when this query is committed.
};

struct FootprintQuery {
  const Material& soil;
  const RutMap& map;
  const WheelState& wheel;
  double dt = 0;           // s of the coming step.
  bool new_epoch = false;  // The wheel may have been moved by hand.
};

// The whole hollow that the wheel stands in.
Stamp HollowOf(const Footprint& footprint);

// Brings the footprint up to the wheel's state, and answers for the coming step.
void AdvanceFootprint(const FootprintQuery& query, Footprint& footprint, ContactResult& contact);

}  // namespace rodasolo
