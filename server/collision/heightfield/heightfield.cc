#include "collision/heightfield/heightfield.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "collision/heightfield/grid_cells.h"

namespace rodasolo {
namespace {

CellRange Overlap(const CellRange& a, const CellRange& b) {
  return {std::max(a.first_column, b.first_column), std::max(a.first_row, b.first_row),
          std::min(a.end_column, b.end_column), std::min(a.end_row, b.end_row)};
}

bool IsSmallRange(const CellRange& cells) {
  const int columns = cells.end_column - cells.first_column;
  return columns <= kMaxCellsPerRow && columns * (cells.end_row - cells.first_row) <= 16;
}

// The cosine of the mean slope about a point; unlike a triangle's, it never jumps.
std::optional<double> SmoothCosine(const HeightGrid& grid, const Vec2& point, double radius) {
  double slope2 = 0;
  for (const Vec2& step : {Vec2(radius, 0), Vec2(0, radius)}) {
    const std::optional<double> ahead = GridHeightAt(grid, point + step);
    const std::optional<double> behind = GridHeightAt(grid, point - step);
    if (!ahead || !behind) return std::nullopt;
    slope2 += Square((*ahead - *behind) / (2 * radius));
  }
  return 1 / std::sqrt(1 + slope2);
}

// A sunken contact's gap is its vertical depth times its normal's z, which jumps between triangles.
// Deep contacts blend to the mean slope, so that the sinkage is continuous.
void SmoothDeepGaps(const HeightGrid& grid, size_t first, NarrowPhase& narrow) {
  const double radius = narrow.shape().radius();
  const double shallow = 0.002 * radius;
  const std::span<Ground> found = std::span(narrow.contacts()).subspan(first);
  if (std::ranges::none_of(found, [&](const Ground& at) { return at.gap < -shallow; })) return;
  const std::optional<double> cosine = SmoothCosine(grid, narrow.center().head<2>(), radius);
  if (!cosine) return;
  for (Ground& ground : found) {
    const double blend = std::clamp((-ground.gap - shallow) / (10 * shallow), 0.0, 1.0);
    // Beside a cliff, the mean slope says little of either the floor or the face.
    const double ratio = std::clamp(*cosine / ground.normal.z(), 0.85, 1 / 0.85);
    const double change = ground.gap * blend * (ratio - 1);
    ground.gap += change;
    ground.point -= change * ground.normal;
  }
}

}  // namespace

Heightfield::Heightfield(std::shared_ptr<const HeightGrid> grid)
    : grid_(std::move(grid)), pyramid_(*grid_) {
  for (const double height : grid_->heights) {
    if (height < bottom_) bottom_ = height;  // A hole's NaN is never less.
  }
}

bool Heightfield::IsClearOf(const OrientedBox& box, double margin) const {
  const Vec3 extent = box.axes.cwiseAbs() * box.half_size + Vec3::Constant(margin);
  const Vec3 low = box.center - extent;
  const CellRange cells = CellsIn(*grid_, low.head<2>(), (box.center + extent).head<2>());
  if (cells.Empty()) return true;

  if (pyramid_.TopOver(cells) < low.z()) return true;
  if (pyramid_.LevelFor(cells) > 2) return false;

  // On a slope the box leans with the ground, so try the plane of its lowest face.
  int face = 0;
  box.axes.row(2).cwiseAbs().maxCoeff(&face);
  const Vec3 up = box.axes.col(face) * std::copysign(1.0, box.axes(2, face));
  const Vec2 slope = up.head<2>() / -up.z();
  const Vec2 first = NodeAt(*grid_, cells.first_column, cells.first_row).head<2>();
  const double at_first = box.center.z() - (box.half_size[face] + margin) / up.z() +
                          slope.dot(first - box.center.head<2>());
  const Vec2 rise = slope.cwiseProduct(grid_->cell);
  for (int row = cells.first_row; row <= cells.end_row; ++row) {
    double ceiling = at_first + (row - cells.first_row) * rise.y();
    for (int column = cells.first_column; column <= cells.end_column; ++column) {
      if (grid_->At(column, row) >= ceiling) return false;
      ceiling += rise.x();
    }
  }
  return true;
}

void Heightfield::Collide(NarrowPhase& narrow) const {
  const Vec2 extent =
      narrow.shape().HalfExtents().head<2>() + Vec2::Constant(narrow.margin() + 1e-9);
  const Vec2 center = narrow.center().head<2>();
  CellRange cells = CellsIn(*grid_, center - extent, center + extent);
  if (cells.Empty()) return;
  cells = CullCells(cells, pyramid_.BoundsOver(cells), narrow);
  if (cells.Empty()) return;

  const size_t first = narrow.contacts().size();
  narrow.set_one_sided(true);
  if (narrow.is_solid()) narrow.BoundOnMap();
  if (IsSmallRange(cells)) {
    CollideCells(*grid_, cells, narrow);
  } else {
    if (const std::optional<double> height = GridHeightAt(*grid_, center)) {
      narrow.TrackNearest({0, 0, *height - narrow.center().z()});
    }
    const int level = pyramid_.LevelFor(cells);
    const int shift = HeightPyramid::ShiftOf(level);
    for (int row = cells.first_row >> shift; row <= (cells.end_row - 1) >> shift; ++row) {
      for (int column = cells.first_column >> shift; column <= (cells.end_column - 1) >> shift;
           ++column) {
        Traverse(level, column, row, cells, narrow);
      }
    }
  }
  narrow.set_one_sided(false);
  SmoothDeepGaps(*grid_, first, narrow);
}

// A contact lies at the shape's support point, or one gap further along -normal. So on gentle
// ground it is close under the shape, however large the margin.
CellRange Heightfield::CullCells(const CellRange& cells, const TileBounds& tile,
                                 const NarrowPhase& narrow) const {
  const Vec2 low = tile.min_slope.cast<double>();
  const Vec2 high = tile.max_slope.cast<double>();
  // A normal turns by no more than its slope changes.
  const double spread = (high - low).norm() / 2;
  if (!(spread < 1)) return cells;
  const Vec2 slope = (low + high) / 2;
  const Vec3 normal = Vec3(-slope.x(), -slope.y(), 1) / std::sqrt(1 + slope.squaredNorm());
  const MapRectangle footprint = narrow.shape().FootprintNear(normal, spread);
  const double gap = std::min(narrow.margin(), narrow.CullRadius());
  const Vec2 middle = narrow.center().head<2>() + footprint.middle;
  const Vec2 half = footprint.half_size + Vec2::Constant(1e-7 + narrow.Extension());
  const Vec2 offset = -gap * normal.head<2>();
  const Vec2 slack = Vec2::Constant(gap * spread);
  return Overlap(cells, CellsIn(*grid_, middle - half + (offset - slack).cwiseMin(0),
                                middle + half + (offset + slack).cwiseMax(0)));
}

void Heightfield::Traverse(int level, int column, int row, const CellRange& cells,
                           NarrowPhase& narrow) const {
  const int shift = HeightPyramid::ShiftOf(level);
  CellRange part =
      Overlap(cells, {column << shift, row << shift, (column + 1) << shift, (row + 1) << shift});
  if (part.Empty()) return;
  const TileBounds& tile = pyramid_.At(level, column, row);
  part = CullCells(part, tile, narrow);
  if (part.Empty() || tile.top == -TileBounds::kUnbounded) return;
  const Vec2 corner = grid_->corner - narrow.center().head<2>();
  const Vec2 low = corner + Vec2(part.first_column, part.first_row).cwiseProduct(grid_->cell);
  const Vec2 high = corner + Vec2(part.end_column, part.end_row).cwiseProduct(grid_->cell);
  const Vec2 nearest = low.cwiseMax(0).cwiseMin(high);
  if (narrow.Culls({nearest.x(), nearest.y(), std::min(0.0, tile.top - narrow.center().z())})) {
    return;
  }
  if (level == 0) {
    const Vec3 node = NodeAt(*grid_, part.first_column, part.first_row);
    if (!std::isnan(node.z())) narrow.TrackNearest(node - narrow.center());
    CollideCells(*grid_, part, narrow);
    return;
  }
  const Vec2 middle =
      corner + Vec2(column + 0.5, row + 0.5).cwiseProduct(grid_->cell) * (1 << shift);
  const int nearest_child = (middle.x() < 0 ? 1 : 0) | (middle.y() < 0 ? 2 : 0);
  for (int i = 0; i < 4; ++i) {
    const int child = nearest_child ^ i;
    Traverse(level - 1, 2 * column + (child & 1), 2 * row + (child >> 1), part, narrow);
  }
}

}  // namespace rodasolo
