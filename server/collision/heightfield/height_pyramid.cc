#include "collision/heightfield/height_pyramid.h"

#include <bit>
#include <cmath>
#include <utility>

namespace rodasolo {
namespace {

float RoundedUp(double value) {
  const auto rounded = static_cast<float>(value);
  return rounded < value ? std::nextafter(rounded, TileBounds::kUnbounded) : rounded;
}

// A cell owns its south and west edges, so the slopes include one more cell on those sides.
TileBounds MeasureTile(const HeightGrid& grid, const CellRange& cells) {
  bool unbounded = cells.first_column == 0 || cells.first_row == 0 ||
                   cells.end_column == grid.columns - 1 || cells.end_row == grid.rows - 1;
  double top = -kInfinity;
  Vec2 low = Vec2::Constant(kInfinity);
  Vec2 high = Vec2::Constant(-kInfinity);
  const int west = std::max(0, cells.first_column - 1);
  const int south = std::max(0, cells.first_row - 1);
  for (int row = south; row <= cells.end_row; ++row) {
    for (int column = west; column <= cells.end_column; ++column) {
      const double height = grid.At(column, row);
      unbounded = unbounded || std::isnan(height);
      // A NaN leaves the top as it is.
      if (row >= cells.first_row && column >= cells.first_column) top = std::max(top, height);
      const int from_column = std::max(column, west + 1);
      const int from_row = std::max(row, south + 1);
      const Vec2 rise(grid.At(from_column, row) - grid.At(from_column - 1, row),
                      grid.At(column, from_row) - grid.At(column, from_row - 1));
      low = low.cwiseMin(rise);
      high = high.cwiseMax(rise);
    }
  }
  if (unbounded) {
    low.setConstant(-kInfinity);
    high.setConstant(kInfinity);
  }
  low = low.cwiseQuotient(grid.cell);
  high = high.cwiseQuotient(grid.cell);
  return {RoundedUp(top),
          {-RoundedUp(-low.x()), -RoundedUp(-low.y())},
          {RoundedUp(high.x()), RoundedUp(high.y())}};
}

}  // namespace

HeightPyramid::HeightPyramid(const HeightGrid& grid) {
  const int shift = ShiftOf(0);
  Level finest{((grid.columns - 2) >> shift) + 1, ((grid.rows - 2) >> shift) + 1};
  finest.tiles.reserve(static_cast<size_t>(finest.columns) * finest.rows);
  for (int row = 0; row < finest.rows; ++row) {
    for (int column = 0; column < finest.columns; ++column) {
      finest.tiles.push_back(MeasureTile(
          grid, {column << shift, row << shift, std::min((column + 1) << shift, grid.columns - 1),
                 std::min((row + 1) << shift, grid.rows - 1)}));
    }
  }
  levels_.push_back(std::move(finest));
  while (levels_.back().tiles.size() > 1) {
    const Level& fine = levels_.back();
    Level coarse{(fine.columns + 1) / 2, (fine.rows + 1) / 2};
    coarse.tiles.resize(static_cast<size_t>(coarse.columns) * coarse.rows);
    for (int row = 0; row < fine.rows; ++row) {
      for (int column = 0; column < fine.columns; ++column) {
        coarse.tiles[static_cast<size_t>(row / 2) * coarse.columns + column / 2].Extend(
            At(top_level(), column, row));
      }
    }
    levels_.push_back(std::move(coarse));
  }
}

int HeightPyramid::LevelFor(const CellRange& cells) const {
  const auto span = static_cast<unsigned>(
      std::max(cells.end_column - cells.first_column, cells.end_row - cells.first_row));
  return std::min(static_cast<int>(std::bit_width((span - 1) >> ShiftOf(1))), top_level());
}

TileBounds HeightPyramid::BoundsOver(const CellRange& cells) const {
  const int level = LevelFor(cells);
  const int shift = ShiftOf(level);
  TileBounds all;
  for (int row = cells.first_row >> shift; row <= (cells.end_row - 1) >> shift; ++row) {
    for (int column = cells.first_column >> shift; column <= (cells.end_column - 1) >> shift;
         ++column) {
      all.Extend(At(level, column, row));
    }
  }
  return all;
}

[[gnu::flatten]] float HeightPyramid::TopOver(const CellRange& cells) const {
  return BoundsOver(cells).top;
}

}  // namespace rodasolo
