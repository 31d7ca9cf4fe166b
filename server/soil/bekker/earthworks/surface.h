// The soil's present surface: the terrain, the earthworks on it, and the ruts in both.
#pragma once

#include "boundary/surface.h"
#include "soil/bekker/earthworks/earthworks.h"

namespace rodasolo::bekker {

struct SoilColumn {
  double offset = 0;      // m of the surface above the undisturbed terrain.
  double compaction = 0;  // m by which the soil has been compressed.
  double loose = 0;       // m of loose soil on top.
};

// World z of the set-up's terrain, in m. NaN where there is none.
double TerrainHeight(const Surface& terrain, const Vec2& point);

struct SoilSurface {
  const Surface* terrain = nullptr;  // Null if `plane` replaces it.
  GroundPlane plane;                 // Used wherever there is no terrain.
  const RutMap* ruts = nullptr;
  const Earthworks* earthworks = nullptr;  // Null until a tool has cut the soil.

  // World z of the undisturbed terrain, in m.
  double Height(const Vec2& point) const;
  // Its mean unit normal within `radius` (m) of a point.
  Vec3 Normal(const Vec2& point, double radius) const;

  // Interpolated between the cells' centres.
  SoilColumn At(const Vec2& point) const;
  // m of one cell's surface above the undisturbed terrain.
  double Offset(const RutMap::Index& cell) const;

  double cell() const { return ruts->cell(); }
};

}  // namespace rodasolo::bekker
