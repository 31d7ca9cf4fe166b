// The ground that tools have cut away or heaped up. It is a layer of its own, between the terrain
// and the rut map, so a wheel rolls over it as it does over terrain, and leaves ruts in it.
#pragma once

#include <vector>

#include "boundary/surface.h"
#include "soil/rut_map.h"

namespace rodasolo::bekker {

// Soil is moved in whole units of RutMap::kUnit over one cell, so its volume is kept exactly.
int ToMapUnits(double metres);

struct Earthworks {
  // A cell's `depth` is that of the reshaped ground, and its `compaction` holds the thickness of
  // the loose soil on top.
  RutMap map{1};
  double highest = 0;                   // m above the terrain that any heap has reached.
  GroundPlane plane;                    // Stands in for the terrain where the set-up has none.
  std::vector<RutMap::Index> unstable;  // The tiles that may slump, oldest first.
  double dt = 0;                        // s; the pending query's step.

  // Adds loose soil to a cell, or takes soil away if `units` is negative. Any rut there becomes
  // part of the reshaped ground. Returns how much of it the map's range allowed.
  int Add(const RutMap::Index& cell, int units, RutMap& ruts);
  // The same, shared among the four cells around a point.
  int Scatter(const Vec2& point, int units, RutMap& ruts);
  void MarkUnstable(const RutMap::Index& tile);

  // Whether any tile lies within about `radius` (m) of a point.
  bool IsNear(const Vec2& point, double radius) const;
};

}  // namespace rodasolo::bekker
