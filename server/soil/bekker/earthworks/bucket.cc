#include "soil/bekker/earthworks/bucket.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "absl/container/inlined_vector.h"
#include "soil/bekker/earthworks/marks.h"

namespace rodasolo::bekker {
namespace {

constexpr double kRemeasureAngle = Radians(1);
constexpr double kFullShare = 0.95;  // Filling stops here, so a full bucket does not spill at once.
constexpr double kPourTime = 0.25;   // s; the time constant of the excess.

// The space over the lowest collider at a point, in world z.
struct BucketColumn {
  double underside = kInfinity;
  double floor = -kInfinity;  // Minus infinity if the link is not over or under the point.
  double ceiling = kInfinity;
  bool is_inner = false;  // The floor faces the middle of the link.
};

BucketColumn ColumnAt(std::span<const PosedShape> colliders, const Vec2& point) {
  absl::InlinedVector<Chord, 8> chords;
  Vec3 middle = Vec3::Zero();
  for (const PosedShape& collider : colliders) {
    middle += collider.position() / static_cast<double>(colliders.size());
    if (const std::optional<Chord> chord = collider.VerticalChord(point)) chords.push_back(*chord);
  }
  if (chords.empty()) return {};
  std::ranges::sort(chords, {}, &Chord::entry);
  BucketColumn column{.underside = chords[0].entry};
  for (const Chord& chord : chords) {
    if (chord.entry > std::max(column.floor, column.underside) + 1e-6) {
      column.ceiling = chord.entry;
      break;
    }
    if (chord.exit <= column.floor) continue;
    column.floor = chord.exit;
    column.is_inner = chord.exit_normal.dot(middle - Vec3(point.x(), point.y(), chord.exit)) > 0;
  }
  return column;
}

// The largest stable pile, on a level grid that is aligned with the link. A column's level is the
// least, over the paths out of the link, of what the walls and the angle of repose hold back.
class BucketPile {
 public:
  explicit BucketPile(const Bucket& bucket) : colliders_(bucket.colliders) {
    const Mat3 axes = bucket.motion.orientation.toRotationMatrix();
    int flattest = 0;
    axes.row(2).cwiseAbs().minCoeff(&flattest);
    const Vec2 along = axes.col(flattest).head<2>().normalized();
    Eigen::AlignedBox3d box;
    const std::array<Vec3, 3> frame = {Vec3(along.x(), along.y(), 0),
                                       Vec3(-along.y(), along.x(), 0), Vec3::UnitZ()};
    for (const PosedShape& collider : colliders_) {
      box.extend(
          Vec3(collider.Extent(frame[0]), collider.Extent(frame[1]), collider.Extent(frame[2])));
      box.extend(-Vec3(collider.Extent(-frame[0]), collider.Extent(-frame[1]),
                       collider.Extent(-frame[2])));
    }
    // The grid has a border of empty columns.
    corner_ = Vec2::Zero();
    for (int axis = 0; axis < 2; ++axis) {
      const double spacing = box.sizes()[axis] / (kSide - 2);
      steps_[axis] = spacing * frame[axis].head<2>();
      corner_ += (box.min()[axis] - spacing / 2) * frame[axis].head<2>();
    }
    rung_ = box.sizes().z() / kRungs;
    for (int i = 0; i < kColumns; ++i) {
      const Vec2 point = PointOf(i);
      columns_[i] = ColumnAt(colliders_, point);
      grounds_[i] = bucket.surface.Height(point) + bucket.surface.At(point).offset;
    }
    FindLevels(bucket.soil.tan_friction);
  }

  // Records its volume and centre.
  void Measure(const Bucket& bucket) const {
    double depths = 0;
    Vec3 moment = Vec3::Zero();
    for (int i = 0; i < kColumns; ++i) {
      const BucketColumn& column = columns_[i];
      if (!column.is_inner) continue;
      const double depth = std::min(levels_[i], column.ceiling) - column.floor;
      depths += depth;
      moment += depth * Vec3(PointOf(i).x(), PointOf(i).y(), column.floor + depth / 2);
    }
    LinkMemory& link = bucket.link;
    link.capacity = depths * steps_[0].norm() * steps_[1].norm();
    link.orientation = bucket.motion.orientation;
    if (depths > 0) {
      link.center = link.orientation.conjugate() * (moment / depths - bucket.motion.position);
    }
  }

  // The points `clearance` (m) beyond the lowest part of the rim. Empty if no inner face looks up.
  absl::InlinedVector<Vec2, 32> Lip(double clearance) const {
    absl::InlinedVector<Vec2, 32> points;
    double lowest = kInfinity;
    for (const bool collects : {false, true}) {
      ForEachPair([&](int from, int to, int direction) {
        const double rim = walls_[from][direction];
        if (!columns_[from].is_inner || !FallsAt(to, rim)) return;
        if (collects && rim < lowest + rung_) {
          points.emplace_back(PointOf(to) + clearance * (PointOf(to) - PointOf(from)).normalized());
        }
        lowest = std::min(lowest, rim);
      });
    }
    return points;
  }

 private:
  static constexpr int kSide = 16;
  static constexpr int kColumns = kSide * kSide;
  static constexpr int kRungs = 24;  // The heights at which a wall's top is sought.

  Vec2 PointOf(int i) const {
    const int row = i / kSide;
    return corner_ + (i % kSide) * steps_[0] + row * steps_[1];
  }

  // Whether soil that enters a column at the world height `z` falls to the ground.
  bool FallsAt(int column, double z) const { return z < columns_[column].underside; }

  // Visits each column that has a floor, with each of its four neighbours.
  template <typename Visit>
  void ForEachPair(const Visit& visit) const {
    constexpr std::array<int, 4> kOffsets = {1, -1, kSide, -kSide};
    for (int i = kSide; i < kColumns - kSide; ++i) {
      if (columns_[i].floor == -kInfinity) continue;
      for (int direction = 0; direction < 4; ++direction) {
        visit(i, i + kOffsets[direction], direction);
      }
    }
  }

  // World z above which soil can pass from one column toward another.
  double WallBetween(int from, int to) const {
    const BucketColumn& column = columns_[from];
    for (int rung = 0; rung <= kRungs; ++rung) {
      const double z = column.floor + (rung + 0.5) * rung_;
      const auto blocks = [&](const PosedShape& collider) {
        return collider.Blocks(PointOf(from), PointOf(to), z);
      };
      if (std::ranges::none_of(colliders_, blocks)) return column.floor + rung * rung_;
      if (z > column.ceiling) break;
    }
    return kInfinity;
  }

  void FindLevels(double tan_friction) {
    levels_.fill(kInfinity);
    ForEachPair([&](int from, int to, int way) { walls_[from][way] = WallBetween(from, to); });
    const Vec2 rises = tan_friction * Vec2(steps_[0].norm(), steps_[1].norm());
    for (bool changed = true; changed;) {
      changed = false;
      ForEachPair([&](int from, int to, int way) {
        const double wall = walls_[from][way];
        const double beyond = FallsAt(to, wall) ? grounds_[to] : levels_[to];
        const double level = std::max(wall, beyond + rises[way / 2]);
        changed |= level < levels_[from];
        levels_[from] = std::min(levels_[from], level);
      });
    }
    for (int i = 0; i < kColumns; ++i) {
      // A closed space cannot be filled.
      if (levels_[i] == kInfinity) levels_[i] = columns_[i].floor;
    }
  }

  std::span<const PosedShape> colliders_;
  Vec2 corner_;                // m; the first column.
  std::array<Vec2, 2> steps_;  // m between columns.
  double rung_;                // m.
  std::array<BucketColumn, kColumns> columns_;
  std::array<std::array<double, 4>, kColumns> walls_;
  std::array<double, kColumns> grounds_;  // World z of the soil under the link.
  std::array<double, kColumns> levels_;   // World z of the pile.
};

// m of a cell's soil that enters the link. That is all above the underside if it lies over an inner
// face, or else the loose soil that slides onto such a face in the next cell. `top` is its world z.
double EnteringDepth(const Bucket& bucket, const RutMap::Index& cell, double top) {
  const RutMap& map = *bucket.surface.ruts;
  const Vec2 center = map.CenterOf(cell);
  const BucketColumn column = ColumnAt(bucket.colliders, center);
  if (column.is_inner && top > column.floor) return top - column.underside;

  const Earthworks* earthworks = bucket.surface.earthworks;
  const double loose = earthworks != nullptr ? earthworks->map.At(cell).compaction : 0;
  if (loose == 0) return 0;
  double depth = 0;
  for (const Vec2& way : {Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1)}) {
    const Vec2 next = center + map.cell() * way;
    const BucketColumn beside = ColumnAt(bucket.colliders, next);
    const double stable = beside.floor + bucket.soil.tan_friction * map.cell();
    if (!beside.is_inner || top - stable <= depth) continue;
    const auto blocks = [&](const PosedShape& shape) { return shape.Blocks(center, next, stable); };
    if (std::ranges::none_of(bucket.colliders, blocks)) depth = top - stable;
  }
  return std::min(depth, loose);
}

// Visits the cells whose soil enters the link, with its depth (m), until `visit` returns false.
template <typename Visit>
void ForEachEnteringCell(const Bucket& bucket, const Visit& visit) {
  const SoilSurface& surface = bucket.surface;
  const RutMap& map = *surface.ruts;
  for (const PosedShape& collider : bucket.colliders) {
    const Eigen::AlignedBox3d box = collider.Bounds();
    if (!(box.sizes().maxCoeff() < kMaxMarkCells * map.cell())) continue;
    const RutMap::Index first = map.IndexOf(box.min().head<2>() - Vec2::Constant(map.cell()));
    const RutMap::Index last = map.IndexOf(box.max().head<2>() + Vec2::Constant(map.cell()));
    for (int32_t y = first[1]; y <= last[1]; ++y) {
      for (int32_t x = first[0]; x <= last[0]; ++x) {
        const double top = surface.Height(map.CenterOf({x, y})) + surface.Offset({x, y});
        if (top <= box.min().z()) continue;
        const double depth = EnteringDepth(bucket, {x, y}, top);
        if (depth > 0 && !visit(RutMap::Index{x, y}, depth)) return;
      }
    }
  }
}

bool HasTurned(const Bucket& bucket) {
  const auto down = [](const Quat& turn) { return Vec3(turn.conjugate() * Vec3::UnitZ()); };
  return (down(bucket.motion.orientation) - down(bucket.link.orientation)).norm() > kRemeasureAngle;
}

}  // namespace

bool IsInSoil(const Bucket& bucket) {
  bool found = false;
  ForEachEnteringCell(bucket, [&](const RutMap::Index& /*cell*/, double /*depth*/) {
    found = true;
    return false;
  });
  return found;
}

void FillBucket(const Bucket& bucket, Earthworks& earthworks, RutMap& ruts) {
  LinkMemory& link = bucket.link;
  if (link.volume == 0) BucketPile(bucket).Measure(bucket);
  const double area = Square(ruts.cell());
  ForEachEnteringCell(bucket, [&](const RutMap::Index& cell, double depth) {
    const int room = ToMapUnits((kFullShare * link.capacity - link.volume) / area);
    if (room <= 0) return false;
    const int taken = -earthworks.Add(cell, -std::min(room, ToMapUnits(depth)), ruts);
    link.volume += taken * RutMap::kUnit * area;
    link.mass += taken * RutMap::kUnit * area * bucket.soil.density;
    return true;
  });
}

void PourBucket(const Bucket& bucket, double dt, Earthworks& earthworks, RutMap& ruts) {
  LinkMemory& link = bucket.link;
  const double unit = RutMap::kUnit * Square(ruts.cell());  // m³.
  if (link.volume < link.capacity + unit / 2 && !bucket.is_digging && !HasTurned(bucket)) return;
  const BucketPile pile(bucket);
  pile.Measure(bucket);
  const double excess = link.volume - link.capacity;
  if (excess < unit / 2) return;

  // Soil is scattered over the cells around a point, and none of them may be behind the edge.
  absl::InlinedVector<Vec2, 32> lip = pile.Lip(std::numbers::sqrt2 * ruts.cell());
  if (lip.empty()) {
    lip.emplace_back((bucket.motion.position + bucket.motion.orientation * link.center).head<2>());
  }
  // The rate has a floor, so that pouring ends.
  const double floor = std::pow(ruts.cell(), 3) * static_cast<double>(lip.size());
  const double poured = std::min(excess, (excess + floor) * dt / (dt + kPourTime));
  int left = std::max(1, ToMapUnits(poured / Square(ruts.cell())));
  double volume = link.volume;
  for (size_t i = 0; i < lip.size(); ++i) {
    const int placed = earthworks.Scatter(lip[i], left / static_cast<int>(lip.size() - i), ruts);
    left -= placed;
    volume -= placed * unit;
  }
  if (volume < unit / 2) volume = 0;
  link.mass *= volume / link.volume;
  link.volume = volume;
}

}  // namespace rodasolo::bekker
