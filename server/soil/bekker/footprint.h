// The soil under one wheel. This state is continuous, and is written to the map only as the wheel
// moves on, so a first pass does not depend on the cell size, the speed or the step.
#pragma once

#include <array>

#include "boundary/contact_result.h"
#include "soil/bekker/bearing.h"
#include "soil/bekker/shear.h"
#include "soil/bekker/track.h"

namespace rodasolo {

// A new field also goes in soil_state.proto, and in Bind in memory.cc.
struct Footprint {
  // The last query.
  double dt = 0;                     // s; 0 before the first.
  Vec3 position = Vec3::Zero();      // m; the hub, raised by a tyre's deflection.
  Vec3 normal = Vec3::UnitZ();       // Unit; the ground's.
  double speed = 0;                  // m/s, of the hub.
  Vec2 ground_shift = Vec2::Zero();  // m; the displacement of moving ground, and of the map.

  // The soil under the wheel.
  std::array<Rut, 2> sides;  // The soil ahead of the hub, and behind it.
  double bottom = 0;         // m below the undisturbed surface, with the spring unloaded.
  double load = 0;           // N in the soil's spring.
  double unsupported = 0;    // m of `bottom` that no applied load has supported.
  double dug = 0;            // m excavated by spinning in place.
  double packing = 1;        // The share of the depth that compressed the soil.
  double backfill = 0;       // The share of the depth that is redeposited behind.
  ShearState grip;
  BearingModel::Line line;  // The normal force reported for the coming step.
  double predicted = 0;     // N on a free wheel; 0 with no load.

  Axle axle;     // Where the wheel is.
  Axle written;  // Where it was at the last write to the map.
  Stamp stamp;   // Written to the map when this query is committed.
};

struct FootprintQuery {
  const Material& soil;
  const RutMap& map;
  const WheelState& wheel;
  double dt = 0;           // s of the coming step.
  bool new_epoch = false;  // The wheel may have been moved by hand.
};

// The depression under the wheel, which is not in the map yet.
Stamp ImprintOf(const Footprint& footprint);

// Advances the footprint to the wheel's state, and computes the contact for the coming step.
void AdvanceFootprint(const FootprintQuery& query, Footprint& footprint, ContactResult& contact);

}  // namespace rodasolo
