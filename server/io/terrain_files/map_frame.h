// Where a terrain lies on the map that it was read from.
#pragma once

#include <string>

#include "base/math.h"

namespace rodasolo {

// The map coordinates of a point (x, y) of the world are  origin + x · x_axis + y · y_axis.  They
// are in GIS order: easting or longitude first. In that order, these are the six numbers of GDAL's
// geotransform, for a raster whose pixels are the world's metres.
struct MapFrame {
  std::string system;  // The coordinate system, as WKT. Empty if the file has none.
  Vec2 origin = Vec2::Zero();
  Vec2 x_axis = Vec2::UnitX();  // Map units per metre.
  Vec2 y_axis = Vec2::UnitY();
  Vec2 low = Vec2::Zero();   // m, world frame; the terrain's south-west corner.
  Vec2 high = Vec2::Zero();  // Its north-east corner.

  // Follows a terrain that is moved by `shift` metres in the world.
  void Move(const Vec2& shift) {
    origin -= shift.x() * x_axis + shift.y() * y_axis;
    low += shift;
    high += shift;
  }
};

}  // namespace rodasolo
