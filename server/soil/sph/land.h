// The heightfield that particles are seeded from and folded into.
#pragma once

#include <map>

#include "boundary/surface.h"
#include "soil/rut_map.h"

namespace rodasolo::hybrid {

using Cell = RutMap::Index;

// m of soil that each cell has gained, and the map does not have yet.
using Heaps = std::map<Cell, double>;

// The terrain, the map of ruts on it, and the heaps of a query that is still pending.
struct Land {
  const Surface& surface;
  const RutMap& map;
  Heaps& heaps;

  // m; world z of the undisturbed terrain. The plane stands in for any that is missing.
  double Height(const Vec2& point, const GroundPlane& plane) const;
  // m above that.
  double Offset(const Cell& cell) const;
};

void AddToMap(const Heaps& heaps, RutMap& map);

}  // namespace rodasolo::hybrid
