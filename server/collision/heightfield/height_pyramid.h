// A quadtree of bounds on a grid's height and slope. Tiles double in width at each level.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "collision/heightfield/grid.h"

namespace rodasolo {

// The slopes cover every face that touches the tile's edges and nodes.
struct TileBounds {
  static constexpr float kUnbounded = std::numeric_limits<float>::infinity();

  void Extend(const TileBounds& other) {
    top = std::max(top, other.top);
    min_slope = min_slope.cwiseMin(other.min_slope);
    max_slope = max_slope.cwiseMax(other.max_slope);
  }

  float top = -kUnbounded;  // m; -infinity where there is no data.
  // Rise over run, along x and y. Unbounded at the grid's border and beside a hole.
  Eigen::Vector2f min_slope = Eigen::Vector2f::Constant(kUnbounded);
  Eigen::Vector2f max_slope = Eigen::Vector2f::Constant(-kUnbounded);
};

class HeightPyramid {
 public:
  explicit HeightPyramid(const HeightGrid& grid);

  // A level's tiles are 2^shift cells wide.
  static int ShiftOf(int level) { return level + 2; }

  int top_level() const { return static_cast<int>(levels_.size()) - 1; }

  const TileBounds& At(int level, int column, int row) const {
    return levels_[level].tiles[static_cast<size_t>(row) * levels_[level].columns + column];
  }

  // The finest level on which the cells overlap at most three tiles each way.
  int LevelFor(const CellRange& cells) const;

  // The union of those tiles' bounds.
  TileBounds BoundsOver(const CellRange& cells) const;
  float TopOver(const CellRange& cells) const;  // Its top alone.

 private:
  struct Level {
    int columns = 0;
    int rows = 0;
    std::vector<TileBounds> tiles;
  };

  std::vector<Level> levels_;
};

}  // namespace rodasolo
