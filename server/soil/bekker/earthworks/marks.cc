#include "soil/bekker/earthworks/marks.h"

#include <algorithm>
#include <cmath>

#include "soil/bekker/bodies/wedge.h"
#include "soil/bekker/earthworks/posed_shape.h"

namespace rodasolo::bekker {
namespace {

constexpr double kMinCuttingSpeed = 1e-4;  // m/s.
constexpr double kSweepOverlap = 1.5;      // Each sweep overlaps the last, so no cell is missed.
// The pressed layer is this much deeper than the load needs, or every dip in the load would let a
// sliding body cut itself deeper.
constexpr double kPressedMargin = 1.25;

// Visits the cells whose centres lie in a box, unless there are too many.
template <typename Visit>
void ForEachCellIn(const RutMap& map, const Eigen::AlignedBox2d& box, const Visit& visit) {
  if (!(box.sizes().maxCoeff() < 2 * kMaxMarkCells * map.cell())) return;
  const Vec2 half_cell = Vec2::Constant(map.cell() / 2 * (1 - 1e-6));
  const RutMap::Index first = map.IndexOf(box.min() + half_cell);
  const RutMap::Index last = map.IndexOf(box.max() - half_cell);
  for (int32_t y = first[1]; y <= last[1]; ++y) {
    for (int32_t x = first[0]; x <= last[0]; ++x) visit(RutMap::Index{x, y}, map.CenterOf({x, y}));
  }
}

// Visits the cells under a triangle, with the z of its plane at each.
template <typename Visit>
void ForEachCellUnder(const RutMap& map, const Vec3& a, const Vec3& b, const Vec3& c,
                      const Visit& visit) {
  const Vec3 u = b - a;
  const Vec3 v = c - a;
  const double determinant = u.x() * v.y() - u.y() * v.x();
  if (std::abs(determinant) < 1e-14) return;
  Eigen::AlignedBox2d box(Vec2(a.head<2>()));
  box.extend(Vec2(b.head<2>())).extend(Vec2(c.head<2>()));
  ForEachCellIn(map, box, [&](const RutMap::Index& cell, const Vec2& center) {
    constexpr double kSlack = 1e-9;
    const Vec2 p = center - a.head<2>();
    const double s = (p.x() * v.y() - p.y() * v.x()) / determinant;
    const double t = (u.x() * p.y() - u.y() * p.x()) / determinant;
    if (s > -kSlack && t > -kSlack && s + t < 1 + kSlack)
      visit(cell, a.z() + s * u.z() + t * v.z());
  });
}

}  // namespace

void CutSoil(const PlacedBody& body, const BodyFootprint& state, Earthworks& earthworks,
             RutMap& ruts) {
  const double pressed = kPressedMargin * state.supported * std::max(0.0, body.deepest());
  const double time = kSweepOverlap * state.elapsed;
  const double scale = 1 / body.up().z();
  for (const Facet& facet : body.mesh().facets) {
    if (!body.IsLow(facet)) continue;
    const FacetRole role = body.RoleOf(facet);
    if (role.cutting == 0 || state.walls[body.WallOf(facet, role.normal)].max_force == 0) continue;
    const Vec2 ahead = role.normal.head<2>().normalized();

    // Each edge sweeps a quadrilateral. Its corners' z is the height that it cuts the soil down to.
    const auto corner = [&](const PlacedVertex& vertex, double ago) {
      const Vec3 moved = ago * body.OutlineVelocity(vertex.arm);
      const Vec3 point = body.position() + vertex.arm - moved;
      return Vec3(point.x(), point.y(), scale * (vertex.height - moved.dot(body.up()) + pressed));
    };
    const std::span<const uint32_t> corners = body.mesh().CornersOf(facet);
    for (size_t i = 0; i < corners.size(); ++i) {
      const PlacedVertex& a = body.vertices()[corners[i]];
      const PlacedVertex& b = body.vertices()[corners[(i + 1) % corners.size()]];
      const Vec3 velocity = body.OutlineVelocity((a.arm + b.arm) / 2);
      const double speed = velocity.head<2>().dot(ahead);
      if (speed < kMinCuttingSpeed || velocity.dot(role.normal) <= 0) continue;
      const Vec2 thrown = (speed * state.elapsed + kProbeCells * ruts.cell()) * ahead;
      const auto cut = [&](const RutMap::Index& cell, double floor) {
        const int units = ToMapUnits(body.surface().Offset(cell) - floor);
        if (units <= 0) return;
        const int taken = -earthworks.Add(cell, -units, ruts);
        const int placed = earthworks.Scatter(ruts.CenterOf(cell) + thrown, taken, ruts);
        earthworks.Add(cell, taken - placed, ruts);
      };
      ForEachCellUnder(ruts, corner(a, 0), corner(b, 0), corner(b, time), cut);
      ForEachCellUnder(ruts, corner(a, 0), corner(b, time), corner(a, time), cut);
    }
  }
}

void PressImprint(const Geometry& geometry, const BodyFootprint& state, const SoilSurface& surface,
                  double kept, LinkMemory& link) {
  const PosedShape shape(geometry, state.motion);
  const Vec3 extent = state.half_size.x() * state.heading.cwiseAbs() +
                      state.half_size.y() * state.up.cross(state.heading).cwiseAbs();
  const Eigen::AlignedBox2d box((state.center - extent).head<2>(),
                                (state.center + extent).head<2>());
  ForEachCellIn(*surface.ruts, box, [&](const RutMap::Index& cell, const Vec2& center) {
    const std::optional<Chord> chord = shape.VerticalChord(center);
    if (!chord) return;
    const double depth =
        kept * state.supported * (surface.Height(center) + surface.Offset(cell) - chord->entry);
    if (!(depth >= RutMap::kUnit)) return;
    double& pressed = link.imprint[cell];
    pressed = std::max(pressed, depth);
  });
}

void ReleaseImprint(std::span<const BodyFootprint* const> footprints, LinkMemory& link,
                    RutMap& ruts) {
  const double margin = kProbeCells * ruts.cell();
  absl::erase_if(link.imprint, [&](const auto& entry) {
    const auto& [cell, depth] = entry;
    const Vec2 center = ruts.CenterOf(cell);
    for (const BodyFootprint* state : footprints) {
      if (state->half_size.isZero(0)) continue;
      Vec3 offset(center.x() - state->center.x(), center.y() - state->center.y(), 0);
      offset.z() = -offset.dot(state->up) / state->up.z();
      if (std::abs(offset.dot(state->heading)) < state->half_size.x() + margin &&
          std::abs(offset.dot(state->up.cross(state->heading))) < state->half_size.y() + margin) {
        return false;
      }
    }
    const Rut rut = ruts.At(cell);
    ruts.Set(cell, {rut.depth + depth, rut.compaction + depth});
    return true;
  });
}

}  // namespace rodasolo::bekker
