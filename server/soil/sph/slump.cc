#include "soil/sph/slump.h"

#include <algorithm>
#include <utility>

namespace rodasolo::sph {
namespace {

// They bound the work on terrain that is itself too steep, where soil would slide on and on.
constexpr int kMaxSlumpSweeps = 200;
constexpr double kMinSlump = 0.01;  // Spacings of height.

}  // namespace

// A cell passes soil to its steepest neighbour, at a distance d, until the drop is at most
//   d tan φ + 2 c / (ρ g)
// The second term is the height of a vertical cut that the residual cohesion c holds.
void SlumpHeaps(std::set<Cell> cells, const HeightMap& height_map, const GroundPlane& plane,
                const Continuum& continuum, double gravity,
                absl::FunctionRef<bool(const Cell&)> has_particles) {
  if (!(gravity > 0)) return;
  const double spacing = continuum.spacing;
  const double cut = 2 * continuum.ResidualCohesion() / (continuum.density * gravity);
  const auto top = [&](const Cell& cell) {
    return height_map.Height(height_map.map.CenterOf(cell), plane) + height_map.Offset(cell);
  };
  const auto neighbour = [](const Cell& cell, int k) {
    return Cell{cell[0] + k % 3 - 1, cell[1] + k / 3 - 1};
  };
  for (int sweep = 0; sweep < kMaxSlumpSweeps && !cells.empty(); ++sweep) {
    for (const Cell& cell : std::exchange(cells, {})) {
      const double heaped = height_map.Offset(cell);
      if (heaped < kMinSlump * spacing || has_particles(cell)) continue;
      const double height = top(cell);
      double excess = 2 * kMinSlump * spacing;
      Cell lowest = cell;
      for (int k = 0; k < 9; ++k) {
        const Cell next = neighbour(cell, k);
        const double distance = k % 2 == 0 ? std::numbers::sqrt2 * spacing : spacing;
        const double over = height - top(next) - distance * continuum.friction - cut;
        if (over <= excess || has_particles(next)) continue;
        excess = over;
        lowest = next;
      }
      if (lowest == cell) continue;
      const double moved = std::min(excess / 2, heaped);
      height_map.deposits[cell] -= moved;
      height_map.deposits[lowest] += moved;
      for (int k = 0; k < 9; ++k) cells.insert(neighbour(cell, k));
    }
  }
}

}  // namespace rodasolo::sph
