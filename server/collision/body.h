// A rigid obstacle: a rock, a box or a platform.
#pragma once

#include <memory>
#include <string>
#include <variant>

#include "base/math.h"

namespace rodasolo {

class TriangleMesh;

struct BoxBody {
  Vec3 half_size = Vec3::Zero();  // m.
};

struct SphereBody {
  double radius = 0;  // m.
};

struct TerrainBody {
  std::variant<BoxBody, SphereBody, std::shared_ptr<const TriangleMesh>> shape;
  Motion motion;          // Of the shape's origin, at time 0. Its velocities never change.
  double friction = 0.8;  // Coulomb coefficient.
  bool sensor = false;    // A trigger volume, with no contacts.
  std::string name;
};

}  // namespace rodasolo
