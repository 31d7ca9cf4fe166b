// Scatters rocks, fixed or loose, on any surface.
#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <vector>

#include "collision/terrain.h"

namespace rodasolo {

struct RockRecipe {
  uint64_t seed = 0;
  int count = 0;
  int first_number = 0;            // They are named "rocks[i]", from this i.
  double diameter = 0;             // m; the largest.
  Eigen::AlignedBox2d area;        // m; where their centres may be.
  std::vector<Vec2> clear_points;  // m.
  double clear_radius = 0;         // m about each of those, which no rock enters.
  std::optional<double> density;   // kg/m³. With one, they are loose.
};

// Appends the rocks that find room, which overlap none of the earlier bodies. Loose ones do not
// overlap each other either, and rest on the surface. `surface` has no bodies. The time is about
// proportional to the count.
void ScatterRocks(const RockRecipe& recipe, const Terrain& surface,
                  std::vector<TerrainBody>& bodies, const std::stop_token& stop);

}  // namespace rodasolo
