#include "soil/sph/land.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::hybrid {
namespace {

double HeightOfPlane(const GroundPlane& plane, const Vec2& point) {
  constexpr double kMinUpright = 0.1;  // A wall is taken as a steep slope.
  return plane.point.z() - plane.normal.head<2>().dot(point - plane.point.head<2>()) /
                               std::max(plane.normal.z(), kMinUpright);
}

// NaN off the grid, and in its holes.
double HeightOfGrid(const HeightGrid& grid, const Vec2& point) {
  const Vec2 place = (point - grid.corner).cwiseQuotient(grid.cell);
  if (!(place.minCoeff() >= 0 && place.x() < grid.columns - 1 && place.y() < grid.rows - 1)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  const auto x = static_cast<int>(place.x());
  const auto y = static_cast<int>(place.y());
  const double u = place.x() - x;
  const double v = place.y() - y;
  const double between = u > v ? grid.At(x + 1, y) : grid.At(x, y + 1);
  return (1 - std::max(u, v)) * grid.At(x, y) + std::abs(u - v) * between +
         std::min(u, v) * grid.At(x + 1, y + 1);
}

}  // namespace

double Land::Height(const Vec2& point, const GroundPlane& plane) const {
  if (const auto* whole = std::get_if<GroundPlane>(&surface)) return HeightOfPlane(*whole, point);
  if (const auto* grid = std::get_if<std::shared_ptr<const HeightGrid>>(&surface)) {
    const double height = HeightOfGrid(**grid, point);
    if (std::isfinite(height)) return height;
  }
  return HeightOfPlane(plane, point);
}

double Land::Offset(const Cell& cell) const {
  const auto heap = heaps.find(cell);
  return (heap == heaps.end() ? 0 : heap->second) - map.At(cell).depth;
}

void AddToMap(const Heaps& heaps, RutMap& map) {
  for (const auto& [cell, height] : heaps) {
    Rut rut = map.At(cell);
    // To the nearest unit: the map's own rounding, toward zero, would shrink every rut and berm.
    rut.depth = std::round((rut.depth - height) / RutMap::kUnit) * RutMap::kUnit;
    map.Set(cell, rut);
  }
}

}  // namespace rodasolo::hybrid
