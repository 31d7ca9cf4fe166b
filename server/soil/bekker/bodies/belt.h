// The shear displacement j along a track's belt. The belt carries it rearward at its own speed V,
// from span to span, and it grows with the speed u at which the belt slides over the soil:
//   ∂j/∂t − V ∂j/∂x = |u|,   with j = 0 where the belt meets the soil
// In steady straight motion at a slip i, this is Janosi and Hanamoto's j = i × distance from there.
#pragma once

#include <array>

#include "soil/bekker/bodies/state.h"

namespace rodasolo::bekker {

using BeltSlip = std::array<double, 2 * kBeltStations>;

struct BeltStep {
  double speed = 0;                             // m/s; V.
  double length = 0;                            // m of this span that touch the soil.
  std::array<double, kQuadrants> sliding = {};  // m/s; |u|.
  const BeltSlip* upstream = nullptr;           // Of the span that the belt comes from, if any.
};

// By implicit upwind differences, which are stable at any speed and exact in that steady state.
BeltSlip AdvanceBeltSlip(const BeltSlip& slip, const BeltStep& step, double dt);

// The stations in a quadrant, as the index of the first of kBeltStations / 2.
inline int FirstStationOf(int quadrant) { return quadrant * (kBeltStations / 2); }

}  // namespace rodasolo::bekker
