#include "soil/bekker/earthworks/earthworks.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::bekker {

int ToMapUnits(double metres) {
  constexpr double kMaxUnits = 1e8;
  if (std::isnan(metres)) return 0;
  return static_cast<int>(std::lround(std::clamp(metres / RutMap::kUnit, -kMaxUnits, kMaxUnits)));
}

int Earthworks::Add(const RutMap::Index& cell, int units, RutMap& ruts) {
  if (units == 0) return 0;
  const Rut rut = ruts.At(cell);
  const Rut earth = map.At(cell);
  const int before = ToMapUnits(rut.depth + earth.depth);
  const int after = std::clamp(before - units, -INT16_MAX, INT16_MAX);
  const int added = before - after;
  if (added * static_cast<double>(units) <= 0) return 0;

  const double height = added * RutMap::kUnit;
  if (rut.depth != 0 || rut.compaction != 0) {
    ruts.Set(cell, {0, std::max(0.0, rut.compaction - std::abs(height))});
  }
  const int loose = std::max(0, ToMapUnits(earth.compaction - std::max(0.0, rut.depth)));
  map.Set(cell, {after * RutMap::kUnit, std::max(0, loose + added) * RutMap::kUnit});
  highest = std::max(highest, -after * RutMap::kUnit);
  MarkUnstable(RutMap::TileOf(cell));
  return added;
}

int Earthworks::Scatter(const Vec2& point, int units, RutMap& ruts) {
  const auto [first, share] = map.CellsAround(point);
  int placed = 0;
  int dealt = 0;
  double weights = 0;
  for (const int y : {0, 1}) {
    for (const int x : {0, 1}) {
      weights += (x == 1 ? share.x() : 1 - share.x()) * (y == 1 ? share.y() : 1 - share.y());
      const int part = static_cast<int>(std::lround(weights * units)) - dealt;
      dealt += part;
      placed += Add({first[0] + x, first[1] + y}, part, ruts);
    }
  }
  return placed;
}

void Earthworks::MarkUnstable(const RutMap::Index& tile) {
  if (std::find(unstable.rbegin(), unstable.rend(), tile) == unstable.rend()) {
    unstable.push_back(tile);
  }
}

bool Earthworks::IsNear(const Vec2& point, double radius) const {
  constexpr double kMaxSearch = 4 * RutMap::kTileSide;  // Cells; a wider search is taken as a hit.
  if (!(radius < kMaxSearch * map.cell())) return true;
  const Vec2 extent = Vec2::Constant(radius + map.cell());
  const RutMap::Index first = RutMap::TileOf(map.IndexOf(point - extent));
  const RutMap::Index last = RutMap::TileOf(map.IndexOf(point + extent));
  for (int32_t y = first[1]; y <= last[1]; ++y) {
    for (int32_t x = first[0]; x <= last[0]; ++x) {
      if (map.HasTile({x, y})) return true;
    }
  }
  return false;
}

}  // namespace rodasolo::bekker
