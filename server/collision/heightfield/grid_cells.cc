#include "collision/heightfield/grid_cells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace rodasolo {
namespace {

// A cell's south-east triangle has its south, east and diagonal sides. The north-west one is its
// mirror image, with the west, north and diagonal sides.
//
// An edge can be the closest feature only if, on both its faces, a support point falls beyond it.
// These bits record that, so that most edge and vertex tests are skipped. Each side has one bit for
// each rim of a cylinder; any other support point sets both.
enum OutsideBits : unsigned { kNear = 3, kFar = 3 << 2, kDiagonal = 3 << 4, kUnknown = 63 };

constexpr double kOnSide = 1e-8;  // Cells.

// It is compiled twice, so that a wheel does not pay for what only a solid needs.
template <bool IsSolid>
class CellNarrowPhase {
 public:
  CellNarrowPhase(const HeightGrid& grid, NarrowPhase& narrow)
      : grid_(grid),
        narrow_(narrow),
        corner_(grid.corner - narrow.center().head<2>()),
        per_cell_(grid.cell.cwiseInverse()),
        extension_(narrow.Extension() * per_cell_.maxCoeff()) {}

  void Collide(const CellRange& cells) {
    const int end_column = cells.end_column + (cells.end_column == grid_.columns - 1 ? 1 : 0);
    const int end_row = cells.end_row + (cells.end_row == grid_.rows - 1 ? 1 : 0);
    std::array<unsigned, kMaxCellsPerRow + 1> to_south;
    to_south.fill(kUnknown);
    for (row_ = cells.first_row; row_ < end_row; ++row_) {
      unsigned to_west = kUnknown;
      for (column_ = cells.first_column; column_ < end_column; ++column_) {
        CollideCell(to_west, to_south[column_ - cells.first_column]);
      }
    }
  }

 private:
  // Relative to the current cell's south-west node. Its z is NaN where the grid has no data.
  Vec3 Node(int east, int north) const {
    const int column = column_ + east;
    const int row = row_ + north;
    const bool inside = column >= 0 && column < grid_.columns && row >= 0 && row < grid_.rows;
    return {corner_.x() + column * grid_.cell.x(), corner_.y() + row * grid_.cell.y(),
            inside ? grid_.At(column, row) - narrow_.center().z() : NAN};
  }

  void SetFeature(FeatureKind kind, int which) {
    narrow_.SetFeature(kind, 4 * NodeIndex(grid_, column_, row_) + which);
  }

  // Takes the bits of the triangles to the west and the south, and leaves its own in their place.
  void CollideCell(unsigned& to_west, unsigned& to_south) {
    const Vec3 node = Node(0, 0);
    if (IsSolid && narrow_.IsBeside({node.head<2>() + grid_.cell / 2, grid_.cell / 2})) {
      to_west = to_south = 0;
      return;
    }
    const double east = Node(1, 0).z();
    const double north = Node(0, 1).z();
    const double opposite = Node(1, 1).z();
    // The two triangles are interleaved, so that their square roots are pipelined.
    const Vec3 first = NormalOf({east - node.z(), opposite - east});
    const Vec3 second = NormalOf({opposite - north, north - node.z()});
    const SupportPoints first_support = SupportPointsOn(first);
    const SupportPoints second_support = SupportPointsOn(second);
    const unsigned south_east = CollideFace(node, first, first_support, false);
    const unsigned north_west = CollideFace(node, second, second_support, true);

    if ((south_east & kNear) != 0 && (to_south & kFar) != 0) {
      CollideEdge(0, south_east & to_south >> 2, node, Node(1, 0), Node(1, 1), Node(0, -1));
    }
    if ((north_west & kNear) != 0 && (to_west & kFar) != 0) {
      CollideEdge(1, north_west & to_west >> 2, node, Node(0, 1), Node(1, 1), Node(-1, 0));
    }
    if ((south_east & kDiagonal) != 0 && (north_west & kDiagonal) != 0) {
      CollideEdge(2, (south_east & north_west) >> 4, node, Node(1, 1), Node(1, 0), Node(0, 1));
    }
    if ((south_east & ~kFar) != 0 && (north_west & ~kFar) != 0 && (to_west & ~kDiagonal) != 0 &&
        (to_south & ~kDiagonal) != 0) {
      CollideNode(node);
    }
    to_west = south_east;
    to_south = north_west;
  }

  // `rise` is over one cell, east and north.
  Vec3 NormalOf(const Vec2& rise) const {
    const Vec2 slope = rise.cwiseProduct(per_cell_);
    const double cosine = 1 / std::sqrt(1 + slope.squaredNorm());
    return {0 - slope.x() * cosine, 0 - slope.y() * cosine, cosine};
  }

  // None where the grid has no data.
  SupportPoints SupportPointsOn(const Vec3& normal) const {
    return std::isnan(normal.z()) ? SupportPoints{} : narrow_.shape().SupportPointsOn(normal);
  }

  [[gnu::always_inline]] unsigned CollideFace(const Vec3& node, const Vec3& normal,
                                              const SupportPoints& support, bool mirrored) {
    if (support.count == 0) return kUnknown;
    unsigned past = 0;
    for (int i = 0; i < support.count; ++i) {
      const ShapeContact contact{support.points[i], normal, normal.dot(support.points[i] - node),
                                 support.parts[i]};
      if (i == 0 && contact.gap > narrow_.margin()) return 0;
      Vec2 at = (narrow_.OnGround(contact) - node).head<2>().cwiseProduct(per_cell_);
      if (mirrored) at = Vec2(at.y(), at.x());
      const double near = -at.y();
      const double far = at.x() - 1;
      const double diagonal = at.y() - at.x();
      const unsigned rims = support.count == 2 ? 1U << contact.part : 3;
      past |= (near > -kOnSide ? rims : 0U) | (far > -kOnSide ? rims << 2 : 0U) |
              (diagonal > -kOnSide ? rims << 4 : 0U);
      const double outside = std::max({near, far, diagonal});
      if (contact.gap <= narrow_.margin() &&
          (outside <= kOnSide || (IsSolid && outside < extension_ && IsJustUnderGround(contact)))) {
        SetFeature(FeatureKind::kFace, mirrored ? 1 : 0);
        narrow_.Add(contact);
      }
    }
    return past;
  }

  bool IsJustUnderGround(const ShapeContact& contact) const {
    if (contact.gap < -narrow_.Extension()) return false;
    const Vec3 point = narrow_.center() + narrow_.OnGround(contact);
    return GridHeightAt(grid_, point.head<2>()).value_or(-kInfinity) > point.z() + 1e-12;
  }

  // An edge runs on under the ground where the next edge in its line bends upwards.
  void Extend(int which, const Vec3& start, const Vec3& end, Edge& edge) const {
    const int east = which == 1 ? 0 : 1;
    const int north = which == 0 ? 0 : 1;
    const double rise = end.z() - start.z();
    const double extension = std::min(narrow_.Extension(), edge.length);
    if (Node(-east, -north).z() > start.z() - rise + 1e-10) edge.extensions[0] = extension;
    if (Node(2 * east, 2 * north).z() > end.z() + rise + 1e-10) edge.extensions[1] = extension;
  }

  // The four nodes make a parallelogram on the map, with the edge as one diagonal.
  void CollideEdge(int which, unsigned rims, const Vec3& start, const Vec3& end, const Vec3& first,
                   const Vec3& second) {
    const bool has_first = !std::isnan(first.z());
    const bool has_second = !std::isnan(second.z());
    if (std::isnan(start.z() + end.z()) || (!has_first && !has_second)) return;
    if (start.z() + end.z() - first.z() - second.z() < 1e-10 * grid_.cell.x()) return;
    SetFeature(FeatureKind::kEdge, which);
    Edge edge = Edge::Between(start, end, has_first ? first : second, has_second ? second : first);
    edge.rims = rims & 3;
    if (IsSolid) Extend(which, start, end, edge);
    narrow_.shape().CollideEdge(edge, narrow_);
  }

  void CollideNode(const Vec3& node) {
    if (std::isnan(node.z())) return;
    const std::optional<ShapeContact> contact = narrow_.VertexContact(node);
    if (!contact) return;
    const std::array<Vec3, 6> ring = {Node(1, 0),  Node(1, 1),   Node(0, 1),
                                      Node(-1, 0), Node(-1, -1), Node(0, -1)};
    const auto has_data = [&](size_t i) { return !std::isnan(ring[i % 6].z()); };
    std::array<Vec3, 6> edges;
    size_t count = 0;
    for (size_t i = 0; i < 6; ++i) {
      if (has_data(i) && (has_data(i + 1) || has_data(i + 5))) edges[count++] = ring[i] - node;
    }
    SetFeature(FeatureKind::kVertex, 0);
    narrow_.AddVertex(*contact, contact->normal, std::span(edges).first(count));
  }

  const HeightGrid& grid_;
  NarrowPhase& narrow_;
  Vec2 corner_;  // m from the shape's centre.
  Vec2 per_cell_;
  double extension_;  // Cells.
  int column_ = 0;
  int row_ = 0;
};

// Back faces are culled.
bool CastOnTriangle(const HeightGrid& grid, const GridTriangle& triangle, Ray& ray) {
  const Vec3 from = ray.origin - NodeAt(grid, triangle.column, triangle.row);
  const Vec2 per_cell = grid.cell.cwiseInverse();
  const Vec2 slope = RiseOf(grid, triangle).cwiseProduct(per_cell);
  const Vec3 normal(0 - slope.x(), 0 - slope.y(), 1);
  const double closing = -normal.dot(ray.direction);
  if (!(closing > 0)) return false;
  const double distance = normal.dot(from) / closing;
  Vec2 at = (from + distance * ray.direction).head<2>().cwiseProduct(per_cell);
  if (triangle.mirrored) at = Vec2(at.y(), at.x());
  if (at.y() < -kOnSide || at.x() - 1 > kOnSide || at.y() - at.x() > kOnSide) return false;
  const uint64_t index =
      4 * NodeIndex(grid, triangle.column, triangle.row) + (triangle.mirrored ? 1 : 0);
  return ray.TryHit(distance, normal * (1 / normal.norm()), index);
}

bool CastOnCell(const HeightGrid& grid, int column, int row, Ray& ray) {
  const bool first = CastOnTriangle(grid, {column, row, false}, ray);
  return CastOnTriangle(grid, {column, row, true}, ray) || first;
}

// Walks the cells under the ray (a DDA), from distance `from` to `to`, until the first hit.
bool TraverseGrid(const HeightGrid& grid, double from, double to, Ray& ray) {
  const double sign = to > from ? 1 : -1;
  const Vec2 at = (ray.origin + from * ray.direction).head<2>() - grid.corner;
  const Vec2 start = at.cwiseQuotient(grid.cell);
  const Vec2 rate = sign * ray.direction.head<2>().cwiseQuotient(grid.cell);
  const std::array<int, 2> cells = {grid.columns - 1, grid.rows - 1};
  double enter = 0;
  double leave = std::abs(to - from);
  for (int axis = 0; axis < 2; ++axis) {
    const double low = -kOnSide - start[axis];
    const double high = cells[axis] + kOnSide - start[axis];
    if (rate[axis] != 0) {
      enter = std::max(enter, (rate[axis] > 0 ? low : high) / rate[axis]);
      leave = std::min(leave, (rate[axis] > 0 ? high : low) / rate[axis]);
    } else if (low > 0 || high < 0) {
      return false;
    }
  }
  if (!(enter <= leave) || !start.allFinite() || !rate.allFinite()) return false;
  std::array<int, 2> cell{};
  for (int axis = 0; axis < 2; ++axis) {
    cell[axis] =
        static_cast<int>(std::clamp(start[axis] + enter * rate[axis], 0.0, cells[axis] - 1.0));
  }
  while (!CastOnCell(grid, cell[0], cell[1], ray)) {
    const auto exit = [&](int axis) {
      if (rate[axis] == 0) return kInfinity;
      return (cell[axis] + (rate[axis] > 0 ? 1 : 0) - start[axis]) / rate[axis];
    };
    const int axis = exit(0) < exit(1) ? 0 : 1;
    if (exit(axis) >= leave) return false;
    cell[axis] += rate[axis] > 0 ? 1 : -1;
    if (cell[axis] < 0 || cell[axis] >= cells[axis]) return false;
  }
  return true;
}

}  // namespace

void CollideCells(const HeightGrid& grid, const CellRange& cells, NarrowPhase& narrow) {
  if (narrow.is_solid()) return CellNarrowPhase<true>(grid, narrow).Collide(cells);
  CellNarrowPhase<false>(grid, narrow).Collide(cells);
}

bool CastOnGrid(const HeightGrid& grid, Ray& ray) {
  const Vec3 top = ray.origin + ray.start * ray.direction;
  const std::optional<GridSample> under = SampleGrid(grid, top.head<2>());
  if (!under) return TraverseGrid(grid, ray.start, ray.end, ray);
  if (under->height < top.z() - 1e-9) {
    // A ray that stays over one triangle can meet no other first.
    return CastOnTriangle(grid, under->triangle, ray) ||
           TraverseGrid(grid, ray.start, ray.end, ray);
  }
  if (ray.direction.z() >= 0) return false;
  const double start = std::exchange(ray.start, -kInfinity);
  const bool hit = TraverseGrid(grid, start, -kInfinity, ray);
  ray.start = start;
  return hit;
}

}  // namespace rodasolo
