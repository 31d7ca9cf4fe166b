// The undisturbed terrain surface, as plain data.
#pragma once

#include <cstddef>
#include <memory>
#include <variant>
#include <vector>

#include "base/math.h"

namespace rodasolo {

struct GroundPlane {
  Vec3 point = Vec3::Zero();    // m.
  Vec3 normal = Vec3::UnitZ();  // Unit, out of the ground.
};

// Nodes run along +x, then row by row along +y. Each cell is two triangles, split from its
// (-x, -y) corner to its (+x, +y) corner.
struct HeightGrid {
  int columns = 0;
  int rows = 0;
  Vec2 cell = Vec2::Ones();     // m between nodes.
  Vec2 corner = Vec2::Zero();   // m; the first node.
  std::vector<double> heights;  // m; world z. NaN marks a hole.

  double At(int column, int row) const {
    return heights[static_cast<size_t>(row) * static_cast<size_t>(columns) + column];
  }
};

// std::monostate means that there is no terrain.
using Surface = std::variant<std::monostate, GroundPlane, std::shared_ptr<const HeightGrid>>;

}  // namespace rodasolo
