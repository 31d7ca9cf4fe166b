#include "collision/heightfield/grid.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace rodasolo {
namespace {

// Calls visit(index) for the up to four nodes beside one.
template <typename Visit>
void ForEachNeighbour(const HeightGrid& grid, size_t node, const Visit& visit) {
  const auto columns = static_cast<size_t>(grid.columns);
  if (node % columns > 0) visit(node - 1);
  if (node % columns + 1 < columns) visit(node + 1);
  if (node >= columns) visit(node - columns);
  if (node + columns < grid.heights.size()) visit(node + columns);
}

// Of the neighbours that have data; NaN if none has.
double MeanOfNeighbours(const HeightGrid& grid, size_t node) {
  double sum = 0;
  int count = 0;
  ForEachNeighbour(grid, node, [&](size_t other) {
    if (std::isnan(grid.heights[other])) return;
    sum += grid.heights[other];
    ++count;
  });
  return count > 0 ? sum / count : NAN;
}

// Solves ∇²z = 0 by successive over-relaxation, which restores a plane exactly. The first node
// borders on data.
void FillHole(const std::vector<size_t>& hole, HeightGrid& grid) {
  for (const size_t node : hole) grid.heights[node] = MeanOfNeighbours(grid, node);
  // The optimal factor for a square hole of this area.
  const double relaxation = 2 / (1 + kPi / (std::sqrt(static_cast<double>(hole.size())) + 3));
  constexpr double kTolerance = 1e-9;  // m.
  double change = kInfinity;
  for (int sweep = 0; sweep < 500 && change > kTolerance; ++sweep) {
    change = 0;
    for (const size_t node : hole) {
      const double error = MeanOfNeighbours(grid, node) - grid.heights[node];
      grid.heights[node] += relaxation * error;
      change = std::max(change, std::abs(error));
    }
  }
}

}  // namespace

void CenterGrid(HeightGrid& grid) {
  grid.corner = -0.5 * Vec2(grid.columns - 1, grid.rows - 1).cwiseProduct(grid.cell);
}

CellRange CellsIn(const HeightGrid& grid, const Vec2& low, const Vec2& high) {
  const Vec2 from = (low - grid.corner).cwiseQuotient(grid.cell);
  const Vec2 to = (high - grid.corner).cwiseQuotient(grid.cell);
  // Written so that a NaN becomes 0.
  const auto index = [](double at, int nodes) {
    return at > 0 ? static_cast<int>(std::min<double>(at, nodes - 1)) : 0;
  };
  return {index(from.x(), grid.columns), index(from.y(), grid.rows),
          index(to.x() + 1, grid.columns), index(to.y() + 1, grid.rows)};
}

std::optional<GridSample> SampleGrid(const HeightGrid& grid, const Vec2& point) {
  constexpr double kOnEdge = 1e-9;  // Cells.
  const Vec2 at = (point - grid.corner).cwiseQuotient(grid.cell);
  const bool inside = at.x() >= -kOnEdge && at.x() <= grid.columns - 1 + kOnEdge &&
                      at.y() >= -kOnEdge && at.y() <= grid.rows - 1 + kOnEdge;
  if (!inside) return std::nullopt;
  const int column = std::min(static_cast<int>(at.x()), grid.columns - 2);
  const int row = std::min(static_cast<int>(at.y()), grid.rows - 2);
  const double u = at.x() - column;
  const double v = at.y() - row;
  const double first = grid.At(column, row);
  const double middle = u >= v ? grid.At(column + 1, row) : grid.At(column, row + 1);
  const double last = grid.At(column + 1, row + 1);
  const double height =
      first + std::max(u, v) * (middle - first) + std::min(u, v) * (last - middle);
  if (std::isnan(height)) return std::nullopt;
  return GridSample{{column, row, u < v}, height};
}

std::optional<double> GridHeightAt(const HeightGrid& grid, const Vec2& point) {
  const std::optional<GridSample> sample = SampleGrid(grid, point);
  return sample ? std::optional(sample->height) : std::nullopt;
}

int64_t FillHoles(HeightGrid& grid, int64_t largest) {
  int64_t filled = 0;
  std::vector<bool> seen(grid.heights.size());
  std::vector<size_t> hole;
  for (size_t start = 0; start < grid.heights.size(); ++start) {
    if (!std::isnan(grid.heights[start]) || seen[start]) continue;
    if (std::isnan(MeanOfNeighbours(grid, start))) continue;
    hole.assign(1, start);
    seen[start] = true;
    for (size_t next = 0; next < hole.size(); ++next) {
      ForEachNeighbour(grid, hole[next], [&](size_t other) {
        if (!std::isnan(grid.heights[other]) || seen[other]) return;
        seen[other] = true;
        hole.push_back(other);
      });
    }
    if (std::ssize(hole) > largest) continue;
    FillHole(hole, grid);
    filled += std::ssize(hole);
  }
  return filled;
}

}  // namespace rodasolo
