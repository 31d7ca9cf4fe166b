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

// Solves Laplace's equation on the patch, which restores a plane. Its first node borders on data.
void FillPatch(const std::vector<size_t>& patch, HeightGrid& grid) {
  for (const size_t node : patch) grid.heights[node] = MeanOfNeighbours(grid, node);
  // The best over-relaxation for a square patch of this area.
  const double relaxation = 2 / (1 + kPi / (std::sqrt(static_cast<double>(patch.size())) + 3));
  constexpr double kSettled = 1e-9;  // m.
  double change = kInfinity;
  for (int sweep = 0; sweep < 500 && change > kSettled; ++sweep) {
    change = 0;
    for (const size_t node : patch) {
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

std::optional<GridSpot> SpotAt(const HeightGrid& grid, const Vec2& point) {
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
  return GridSpot{{column, row, u < v}, height};
}

std::optional<double> GridHeightAt(const HeightGrid& grid, const Vec2& point) {
  const std::optional<GridSpot> spot = SpotAt(grid, point);
  return spot ? std::optional(spot->height) : std::nullopt;
}

int64_t FillHoles(HeightGrid& grid, int64_t largest) {
  int64_t filled = 0;
  std::vector<bool> seen(grid.heights.size());
  std::vector<size_t> patch;
  for (size_t start = 0; start < grid.heights.size(); ++start) {
    if (!std::isnan(grid.heights[start]) || seen[start]) continue;
    if (std::isnan(MeanOfNeighbours(grid, start))) continue;
    patch.assign(1, start);
    seen[start] = true;
    for (size_t next = 0; next < patch.size(); ++next) {
      ForEachNeighbour(grid, patch[next], [&](size_t other) {
        if (!std::isnan(grid.heights[other]) || seen[other]) return;
        seen[other] = true;
        patch.push_back(other);
      });
    }
    if (std::ssize(patch) > largest) continue;
    FillPatch(patch, grid);
    filled += std::ssize(patch);
  }
  return filled;
}

}  // namespace rodasolo
