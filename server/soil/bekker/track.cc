#include "soil/bekker/track.h"

#include <algorithm>
#include <cmath>

#include "soil/bekker/arc.h"

namespace rodasolo {
namespace {

constexpr double kHalfDiagonal = 0.71;  // Of a cell, in cell sizes.
constexpr double kMaxCells = 4e6;       // A larger stamp comes from a jump, and is skipped.

// In m along the heading and the side. Without inlining, it costs 5% of a step.
[[gnu::always_inline]] inline Vec2 InAxesOf(const Axle& axle, const Vec2& point) {
  const Vec2 offset = point - axle.center;
  return {offset.dot(axle.heading), offset.dot(axle.Side())};
}

void Deepen(const Stamp& stamp, const RutMap::Index& index, double depth, RutMap& map) {
  const Rut old = map.At(index);
  if (depth < old.depth + RutMap::kUnit) return;
  map.Set(index, {depth, old.compaction + stamp.packing * (depth - old.depth)});
}

void AddBerm(const RutMap::Index& index, double height, RutMap& map) {
  if (height < RutMap::kUnit) return;
  const Rut old = map.At(index);
  map.Set(index, {old.depth - height, old.compaction});
}

}  // namespace

void ApplyStamp(const Stamp& stamp, RutMap& map) {
  if (stamp.added_depth < RutMap::kUnit) return;
  const double half_width = std::max(stamp.half_width, kHalfDiagonal * map.cell());
  const double half_chord = HalfChord(stamp.radius, stamp.added_depth);
  const Vec2 moved = InAxesOf(stamp.from, stamp.to.center);
  const bool rolled = std::abs(moved.x()) > std::abs(moved.y());
  const bool slid = std::abs(moved.y()) > 0.2 * std::abs(moved.x());

  // Each berm has a triangular section, and holds half of the displaced volume.
  const double berm_width = rolled ? std::max(stamp.half_width / 2, 2 * map.cell()) : 0;
  const double berm_height =
      rolled ? 2 * stamp.berm * stamp.added_depth * stamp.half_width / berm_width : 0;

  Eigen::AlignedBox2d box;
  for (const Axle& axle : {stamp.from, stamp.to}) {
    const Vec2 extent =
        (half_width + berm_width) * axle.Side().cwiseAbs() +
        (slid || stamp.lifted != 0 || stamp.pit != 0 ? half_chord : 0) * axle.heading.cwiseAbs();
    box.extend(axle.center - extent).extend(axle.center + extent);
  }
  if (!((box.sizes().array() / map.cell() + 1).prod() < kMaxCells)) return;

  const RutMap::Index first = map.IndexOf(box.min());
  const RutMap::Index last = map.IndexOf(box.max());
  for (int32_t y = first[1]; y <= last[1]; ++y) {
    for (int32_t x = first[0]; x <= last[0]; ++x) {
      const Vec2 center = map.CenterOf({x, y});
      const Vec2 before = InAxesOf(stamp.from, center);
      const Vec2 after = InAxesOf(stamp.to, center);
      if ((before.x() < 0) != (after.x() < 0)) {
        const double when = before.x() / (before.x() - after.x());
        const double beyond = std::abs(before.y() + when * (after.y() - before.y())) - half_width;
        if (beyond <= 0) {
          Deepen(stamp, {x, y}, stamp.depth, map);
          continue;
        }
        if (beyond < berm_width) {
          AddBerm({x, y}, berm_height * (1 - std::abs(2 * beyond / berm_width - 1)), map);
        }
      }
      const bool under = std::abs(after.y()) <= half_width;
      const bool was_under = std::abs(before.y()) <= half_width || before.y() * after.y() < 0;
      const bool left = under ? stamp.lifted != 0 : slid && was_under;
      const bool in_pit = stamp.pit != 0 && under && before.x() * moved.x() <= 0;
      const double along = in_pit ? before.x() : after.x();
      if ((left || in_pit) && std::abs(along) < half_chord) {
        const double rise = stamp.radius - std::sqrt(Square(stamp.radius) - Square(along));
        Deepen(stamp, {x, y}, stamp.depth - rise, map);
      }
    }
  }
}

Rut MeanRutAcross(const RutMap& map, const Axle& axle, const Vec2& offset, double half_width) {
  // A wheel that follows another exactly must sample only cells that the other has written.
  const double limit = std::max(0.0, half_width - kHalfDiagonal * map.cell());
  const Vec2 middle = axle.center + offset.x() * axle.heading + offset.y() * axle.Side();
  Rut mean;
  for (const double share : {-0.75, -0.25, 0.25, 0.75}) {
    const double across = std::clamp(share * half_width, -limit, limit);
    const Rut rut = map.At(map.IndexOf(middle + across * axle.Side()));
    mean.depth += rut.depth / 4;
    mean.compaction += rut.compaction / 4;
  }
  return mean;
}

}  // namespace rodasolo
