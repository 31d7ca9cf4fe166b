// A rigid obstacle: a rock, a box or a platform.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "base/math.h"
#include "boundary/geometry.h"

namespace rodasolo {

class TriangleMesh;

struct TerrainBody {
  std::variant<BoxGeometry, SphereGeometry, CylinderGeometry, std::shared_ptr<const TriangleMesh>>
      shape;
  Motion motion;  // Of the shape's origin, at time 0. Only a loose body's velocities change.
  double friction = 0.8;  // Coulomb coefficient.
  bool sensor = false;    // A trigger volume, with no contacts.
  std::string name;
  // kg. With one it is loose: the world simulates it, and the terrain's probes do not see it.
  std::optional<double> mass;
};

}  // namespace rodasolo
