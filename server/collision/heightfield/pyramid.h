// How high and how steep a grid is, in squares of cells that double in width from level to level.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "collision/heightfield/grid.h"

namespace rodasolo {

// Bounds on some ground. The slopes are those of every face that meets its edges and nodes.
struct Patch {
  static constexpr float kUnbounded = std::numeric_limits<float>::infinity();

  void Hold(const Patch& other) {
    top = std::max(top, other.top);
    least_slope = least_slope.cwiseMin(other.least_slope);
    most_slope = most_slope.cwiseMax(other.most_slope);
  }

  float top = -kUnbounded;  // m. It stays so where there is no data.
  // Rise over run, along x and y. Unbounded at the grid's border and beside a hole.
  Eigen::Vector2f least_slope = Eigen::Vector2f::Constant(kUnbounded);
  Eigen::Vector2f most_slope = Eigen::Vector2f::Constant(-kUnbounded);
};

class Pyramid {
 public:
  explicit Pyramid(const HeightGrid& grid);

  // A level's squares are 2 to this power cells wide.
  static int ShiftOf(int level) { return level + 2; }

  int top_level() const { return static_cast<int>(levels_.size()) - 1; }

  const Patch& At(int level, int column, int row) const {
    return levels_[level].patches[static_cast<size_t>(row) * levels_[level].columns + column];
  }

  // The finest level on which the cells meet at most three squares each way.
  int LevelFor(const CellRange& cells) const;

  // Those squares together.
  Patch Over(const CellRange& cells) const;
  float TopOver(const CellRange& cells) const;  // Its top alone.

 private:
  struct Level {
    int columns = 0;
    int rows = 0;
    std::vector<Patch> patches;
  };

  std::vector<Level> levels_;
};

}  // namespace rodasolo
