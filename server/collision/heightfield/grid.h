#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "boundary/surface.h"

namespace rodasolo {

inline constexpr int64_t kMaxGridNodes = int64_t{1} << 27;  // A gibibyte of heights.

// A cell has the column and the row of its (-x, -y) node. The ends are one past the last.
struct CellRange {
  int first_column = 0;
  int first_row = 0;
  int end_column = 0;
  int end_row = 0;

  bool Empty() const { return first_column >= end_column || first_row >= end_row; }
};

inline size_t NodeIndex(const HeightGrid& grid, int column, int row) {
  return static_cast<size_t>(row) * static_cast<size_t>(grid.columns) + column;
}

inline Vec3 NodeAt(const HeightGrid& grid, int column, int row) {
  return {grid.corner.x() + column * grid.cell.x(), grid.corner.y() + row * grid.cell.y(),
          grid.At(column, row)};
}

// Calls visit(x, y, height), in the order of storage.
template <typename Visit>
void ForEachNode(HeightGrid& grid, const Visit& visit) {
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const Vec3 node = NodeAt(grid, column, row);
      visit(node.x(), node.y(), grid.heights[NodeIndex(grid, column, row)]);
    }
  }
}

// Sets the corner so that the middle of the grid is at the origin.
void CenterGrid(HeightGrid& grid);

// The cells that overlap a rectangle in x and y.
CellRange CellsIn(const HeightGrid& grid, const Vec2& low, const Vec2& high);

// A cell's south-east triangle, or its north-west one if `mirrored`.
struct GridTriangle {
  int column = 0;
  int row = 0;
  bool mirrored = false;
};

// m that its plane rises over one cell, east and north.
inline Vec2 RiseOf(const HeightGrid& grid, const GridTriangle& triangle) {
  const double* node = &grid.heights[NodeIndex(grid, triangle.column, triangle.row)];
  const double* north = node + grid.columns;
  return triangle.mirrored ? Vec2(north[1] - north[0], north[0] - node[0])
                           : Vec2(node[1] - node[0], north[1] - node[1]);
}

struct GridSample {
  GridTriangle triangle;
  double height = 0;  // m.
};

// Both are absent past the edge and over a hole.
std::optional<GridSample> SampleGrid(const HeightGrid& grid, const Vec2& point);
std::optional<double> GridHeightAt(const HeightGrid& grid, const Vec2& point);  // m.

// Fills each hole of at most `largest` nodes by harmonic interpolation. Returns the nodes filled.
int64_t FillHoles(HeightGrid& grid, int64_t largest);

}  // namespace rodasolo
