#include "collision/heightfield/height_pyramid.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "collision/scenes.h"

namespace rodasolo::test {
namespace {

TEST(HeightPyramid, BoundsEveryHeightAndSlopeInAnyRangeOfCells) {
  std::mt19937 random(1);
  // Sizes that fill a whole number of tiles, and that do not.
  for (const int nodes : {2, 5, 6, 65, 71}) {
    const HeightGrid grid = GridOf(nodes, 0.3, [&](double x, double /*y*/) {
      return 1000 + x + static_cast<double>(random()) / 0x1p32;
    });
    const HeightPyramid pyramid(grid);
    const auto any = [&](int count) { return static_cast<int>(random() % count); };
    for (int round = 0; round < 200; ++round) {
      CellRange cells{any(nodes - 1), any(nodes - 1)};
      cells.end_column = cells.first_column + 1 + any(nodes - 1 - cells.first_column);
      cells.end_row = cells.first_row + 1 + any(nodes - 1 - cells.first_row);
      const TileBounds bounds = pyramid.BoundsOver(cells);
      ASSERT_EQ(pyramid.TopOver(cells), bounds.top);
      for (int row = cells.first_row; row <= cells.end_row; ++row) {
        for (int column = cells.first_column; column <= cells.end_column; ++column) {
          ASSERT_LE(grid.At(column, row), bounds.top);
          if (row == cells.end_row || column == cells.end_column) continue;
          for (const bool mirrored : {false, true}) {
            const Vec2 slope = RiseOf(grid, {column, row, mirrored}) / 0.3;
            ASSERT_GE((slope - bounds.min_slope.cast<double>()).minCoeff(), 0);
            ASSERT_LE((slope - bounds.max_slope.cast<double>()).maxCoeff(), 0);
          }
        }
      }
    }
  }
}

TEST(HeightPyramid, IsTightOnAPlane) {
  const HeightPyramid pyramid(GridOf(65, 0.5, [](double x, double y) { return x / 4 - y / 2; }));
  // One whole tile, from (0, 0) to (2, 2) m.
  const TileBounds bounds = pyramid.BoundsOver({32, 32, 36, 36});
  EXPECT_EQ(bounds.top, 0.5);
  EXPECT_EQ(bounds.min_slope, Eigen::Vector2f(0.25, -0.5));
  EXPECT_EQ(bounds.max_slope, bounds.min_slope);
  EXPECT_EQ(pyramid.At(pyramid.top_level(), 0, 0).top, 16.0 / 4 + 16.0 / 2);
}

TEST(HeightPyramid, SlopesAreUnboundedAtTheBorderAndBesideAHole) {
  const HeightPyramid pyramid(GridOf(
      65, 1, [](double x, double y) { return x >= 0 && x <= 4 && y >= 0 && y <= 4 ? NAN : 1.0; }));
  for (const CellRange& cells : {CellRange{0, 20, 1, 21}, CellRange{30, 33, 31, 34}}) {
    EXPECT_EQ(pyramid.BoundsOver(cells).top, 1);
    EXPECT_EQ(pyramid.BoundsOver(cells).max_slope.x(), kInfinity);
    EXPECT_EQ(pyramid.BoundsOver(cells).min_slope.y(), -kInfinity);
  }
  EXPECT_EQ(pyramid.TopOver({32, 32, 36, 36}), -kInfinity);
}

}  // namespace
}  // namespace rodasolo::test
