#include "soil/bekker/earthworks/surface.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::bekker {
namespace {

double PlaneHeight(const GroundPlane& plane, const Vec2& point) {
  constexpr double kMinUpright = 0.1;  // A wall is treated as a steep slope.
  return plane.point.z() - plane.normal.head<2>().dot(point - plane.point.head<2>()) /
                               std::max(plane.normal.z(), kMinUpright);
}

}  // namespace

double TerrainHeight(const Surface& terrain, const Vec2& point) {
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  if (const auto* plane = std::get_if<GroundPlane>(&terrain)) return PlaneHeight(*plane, point);
  const auto* shared = std::get_if<std::shared_ptr<const HeightGrid>>(&terrain);
  if (shared == nullptr) return kNone;
  const HeightGrid& grid = **shared;
  const Vec2 place = (point - grid.corner).cwiseQuotient(grid.cell);
  if (!(place.x() >= 0 && place.y() >= 0 && place.x() < grid.columns - 1 &&
        place.y() < grid.rows - 1)) {
    return kNone;
  }
  const auto x = static_cast<int>(place.x());
  const auto y = static_cast<int>(place.y());
  const double u = place.x() - x;
  const double v = place.y() - y;
  const double between = u > v ? grid.At(x + 1, y) : grid.At(x, y + 1);
  return (1 - std::max(u, v)) * grid.At(x, y) + std::abs(u - v) * between +
         std::min(u, v) * grid.At(x + 1, y + 1);
}

double SoilSurface::Height(const Vec2& point) const {
  if (terrain != nullptr) {
    if (const double height = TerrainHeight(*terrain, point); !std::isnan(height)) return height;
  }
  return PlaneHeight(plane, point);
}

Vec3 SoilSurface::Normal(const Vec2& point, double radius) const {
  const auto fall = [&](const Vec2& step) { return Height(point - step) - Height(point + step); };
  return Vec3(fall({radius, 0}), fall({0, radius}), 2 * radius).normalized();
}

SoilColumn SoilSurface::At(const Vec2& point) const {
  const Rut rut = ruts->Interpolate(point);
  const Rut earth = earthworks != nullptr ? earthworks->map.Interpolate(point) : Rut{};
  return {-rut.depth - earth.depth, rut.compaction, earth.compaction};
}

double SoilSurface::Offset(const RutMap::Index& cell) const {
  return -ruts->At(cell).depth - (earthworks != nullptr ? earthworks->map.At(cell).depth : 0);
}

}  // namespace rodasolo::bekker
