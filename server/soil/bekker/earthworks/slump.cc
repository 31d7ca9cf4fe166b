#include "soil/bekker/earthworks/slump.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace rodasolo::bekker {
namespace {

constexpr double kSweepRate = 720;  // 1/s.
constexpr double kMaxSweeps = 24;   // In one step.
constexpr size_t kMaxSlumpTiles = 256;
// Eight neighbours make an octagonal heap, whose faces are 1 / cos 22.5° times as steep as its
// ridges. This factor centres the two on tan φ.
constexpr double kOctagonSlope = 0.96;
constexpr double kSlopeTolerance = 0.004;

// A tile, with a border of one cell. Heights are in the map's units.
class SlumpTile {
 public:
  SlumpTile(const RutMap::Index& tile, const SoilSurface& surface, const SlumpSite& site)
      : map_(*surface.ruts),
        first_{tile[0] * RutMap::kTileSide - 1, tile[1] * RutMap::kTileSide - 1} {
    const Eigen::AlignedBox2d region(CenterOf(0), CenterOf(kCells - 1));
    obstacles_ = site.obstacles(region);
    base_ = surface.Height(region.center());
    for (int i = 0; i < kCells; ++i) {
      const Rut earth = surface.earthworks->map.At(CellOf(i));
      const double rut = map_.At(CellOf(i)).depth;
      heights_[i] = ToMapUnits(surface.Height(CenterOf(i)) - base_ - earth.depth - rut);
      loose_[i] = std::max(0, ToMapUnits(earth.compaction - std::max(0.0, rut)));
      room_[i] = std::max(0, INT16_MAX + ToMapUnits(earth.depth + rut));
    }
    const double drop = kOctagonSlope * site.tan_friction(region.center()) * map_.cell();
    drops_ = {ToMapUnits(drop), ToMapUnits(std::numbers::sqrt2 * drop)};
    tolerance_ = std::max(2, ToMapUnits(kSlopeTolerance * map_.cell()));
  }

  // Returns whether any soil moved. Alternate sweeps run in opposite orders, so no way is favoured.
  bool Sweep(bool backward) {
    moved_ = false;
    for (int k = 0; k < kCells; ++k) {
      const int from = backward ? kCells - 1 - k : k;
      if (loose_[from] == 0) continue;
      const int x = from % kSide;
      const int y = from / kSide;
      for (size_t n = 0; n < kNeighbours.size(); ++n) {
        const int dx = backward ? -kNeighbours[n][0] : kNeighbours[n][0];
        const int dy = backward ? -kNeighbours[n][1] : kNeighbours[n][1];
        if (x + dx < 0 || x + dx >= kSide || y + dy < 0 || y + dy >= kSide) continue;
        const int to = from + dy * kSide + dx;
        const int excess = heights_[from] - heights_[to] - drops_[n / 4];
        if (excess >= tolerance_) Move(from, to, excess / 2, 1U << (backward ? n ^ 1 : n));
      }
    }
    return moved_;
  }

  // Whether a body holds back soil, which will slump once it has gone.
  bool is_dammed() const {
    return std::ranges::any_of(blocked_, [](int b) { return b != 0; });
  }

  void Write(Earthworks& earthworks, RutMap& ruts) const {
    for (int i = 0; i < kCells; ++i) earthworks.Add(CellOf(i), added_[i], ruts);
  }

 private:
  static constexpr int kSide = RutMap::kTileSide + 2;
  static constexpr int kCells = kSide * kSide;
  // In opposite pairs.
  static constexpr std::array<std::array<int, 2>, 8> kNeighbours = {
      {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}};

  RutMap::Index CellOf(int i) const { return {first_[0] + i % kSide, first_[1] + i / kSide}; }
  Vec2 CenterOf(int i) const { return map_.CenterOf(CellOf(i)); }

  void Move(int from, int to, int units, unsigned direction) {
    units = std::min({units, loose_[from], room_[to]});
    if (units <= 0 || (blocked_[from] & direction) != 0) return;
    for (const SlumpObstacle& obstacle : obstacles_) {
      units = Passing(obstacle, from, to, units);
      if (units > 0) continue;
      blocked_[from] |= direction;
      return;
    }
    for (const auto& [i, change] : {std::pair(from, -units), std::pair(to, units)}) {
      heights_[i] += change;
      loose_[i] += change;
      added_[i] += change;
      room_[i] -= change;
    }
    moved_ = true;
  }

  // How much of a move passes over, under or beside a body. A cell is one column from the ground
  // up, so the soil of a covered cell counts as under the body. None may come to rest on a face
  // that leans back, and any that stands higher than an overhang is squeezed out along it.
  int Passing(const SlumpObstacle& obstacle, int from, int to, int units) const {
    const Vec2 start = CenterOf(from);
    const Vec2 end = CenterOf(to);
    if ((start.cwiseMax(end).array() < obstacle.bounds.min().head<2>().array()).any() ||
        (start.cwiseMin(end).array() > obstacle.bounds.max().head<2>().array()).any()) {
      return units;
    }
    const auto ceiling = [&](const Vec2& point) {
      const std::optional<Chord> chord = obstacle.shape.VerticalChord(point);
      return chord ? chord->entry - RutMap::kUnit : kInfinity;
    };
    const double over_start = ceiling(start);
    const double over_end = ceiling(end);
    const bool is_squeezed = base_ + heights_[from] * RutMap::kUnit > over_start &&
                             over_end > over_start + RutMap::kUnit;
    const auto is_clear = [&](int rise) {
      const double z = base_ + (heights_[to] + rise) * RutMap::kUnit;
      return (z < over_end || is_squeezed) &&
             !obstacle.shape.Blocks({start.x(), start.y(), std::min(z, over_start)},
                                    {end.x(), end.y(), std::min(z, over_end)});
    };
    const int trickle = std::min(units, tolerance_ * 20);
    if (is_clear(trickle)) return units == trickle || is_clear(units) ? units : trickle;
    return std::min(units, heights_[from] - ToMapUnits(obstacle.bounds.max().z() - base_));
  }

  const RutMap& map_;
  RutMap::Index first_;
  std::span<const SlumpObstacle> obstacles_;
  double base_;               // m; the world z of a height of 0.
  std::array<int, 2> drops_;  // At the angle of repose, along a side and along a diagonal.
  int tolerance_;
  std::array<int, kCells> heights_;
  std::array<int, kCells> loose_;
  std::array<int, kCells> room_;  // What the map's range leaves.
  std::array<int, kCells> added_ = {};
  std::array<uint8_t, kCells> blocked_ = {};  // A bit for each of kNeighbours.
  bool moved_ = false;
};

}  // namespace

void Slump(const Surface& terrain, const SlumpSite& site, Earthworks& earthworks, RutMap& ruts) {
  const SoilSurface surface{&terrain, earthworks.plane, &ruts, &earthworks};
  const int sweeps =
      2 * static_cast<int>(std::clamp(std::round(kSweepRate * earthworks.dt), 2.0, kMaxSweeps) / 2);
  std::vector<RutMap::Index>& queue = earthworks.unstable;
  for (size_t left = std::min(queue.size(), kMaxSlumpTiles); left > 0; --left) {
    const RutMap::Index index = queue.front();
    queue.erase(queue.begin());
    SlumpTile tile(index, surface, site);
    for (int i = 0; i < sweeps && tile.Sweep(i % 2 == 1);) ++i;
    tile.Write(earthworks, ruts);
    if (tile.is_dammed()) earthworks.MarkUnstable(index);
  }
}

}  // namespace rodasolo::bekker
