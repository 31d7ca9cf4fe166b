#include "io/terrain_files/raster/north_up.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "collision/heightfield/grid.h"

namespace rodasolo {
namespace {

// Interpolates bilinearly at pixel coordinates. Returns NaN outside the raster.
double SamplePixels(const HeightGrid& pixels, Vec2 at) {
  for (double& coordinate : at) {
    // Snap to pixels, so that a 90° rotation keeps the heights beside holes and at the border.
    if (std::abs(coordinate - std::round(coordinate)) < 1e-6) coordinate = std::round(coordinate);
  }
  if (at.minCoeff() < 0 || at.x() > pixels.columns - 1 || at.y() > pixels.rows - 1) return NAN;
  const int column = static_cast<int>(at.x());
  const int row = static_cast<int>(at.y());
  const auto along = [&](int in_row) {
    const double first = pixels.At(column, in_row);
    return at.x() == column ? first
                            : std::lerp(first, pixels.At(column + 1, in_row), at.x() - column);
  };
  return at.y() == row ? along(row) : std::lerp(along(row), along(row + 1), at.y() - row);
}

absl::StatusOr<HeightGrid> Resample(const HeightGrid& pixels, const Vec2& across, const Vec2& down,
                                    bool is_categorical, const ResourceLimits& limits) {
  HeightGrid grid;
  grid.cell = Vec2(across.norm(), down.norm());
  if (std::abs(across.x()) < 1e-9 * across.norm()) {
    grid.cell.reverseInPlace();
  } else if (across.y() == 0) {
    // The rows of a sheared raster stay rows, so heights are interpolated only along them.
    grid.cell.y() = std::abs(down.y());
  } else {
    grid.cell.setConstant(grid.cell.minCoeff());
  }
  const Vec2 last(pixels.columns - 1, pixels.rows - 1);
  const Vec2 extent = across.cwiseAbs() * last.x() + down.cwiseAbs() * last.y();
  // Coarsen a long rotated strip, whose empty corners would otherwise exhaust memory.
  const Vec2 cells = extent.cwiseQuotient(grid.cell);
  const double max_nodes = std::min<double>(kMaxGridNodes, 16.0 * pixels.heights.size() + 1e6);
  grid.cell *=
      std::max({1.0, std::sqrt(cells.prod() / max_nodes), 2 * cells.maxCoeff() / max_nodes});
  grid.columns = std::max(2, static_cast<int>(extent.x() / grid.cell.x() + 1e-6) + 1);
  grid.rows = std::max(2, static_cast<int>(extent.y() / grid.cell.y() + 1e-6) + 1);
  const size_t nodes = NodeIndex(grid, 0, grid.rows);
  RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckTerrainNodes(nodes), ", once turned north-up, "));
  grid.heights.resize(nodes);
  CenterGrid(grid);
  const double area = across.x() * down.y() - across.y() * down.x();
  ForEachNode(grid, [&](double x, double y, double& height) {
    const Vec2 from_middle(x * down.y() - y * down.x(), y * across.x() - x * across.y());
    const Vec2 at = last / 2 + from_middle / area;
    height = SamplePixels(pixels, is_categorical ? Vec2(at.array().round()) : at);
  });
  return grid;
}

}  // namespace

absl::StatusOr<HeightGrid> OrientNorthUp(HeightGrid pixels, const Georeference& reference,
                                         bool is_categorical, const ResourceLimits& limits) {
  const Vec2& across = reference.across;
  const Vec2& down = reference.down;
  if (std::abs(across.y()) > 1e-9 * across.norm() || std::abs(down.x()) > 1e-9 * down.norm()) {
    return Resample(pixels, across, down, is_categorical, limits);
  }
  const auto row_start = [&](int row) {
    return pixels.heights.begin() + static_cast<ptrdiff_t>(NodeIndex(pixels, 0, row));
  };
  for (int row = 0; across.x() < 0 && row < pixels.rows; ++row) {
    std::reverse(row_start(row), row_start(row + 1));
  }
  for (int row = 0; down.y() < 0 && row < pixels.rows / 2; ++row) {
    std::swap_ranges(row_start(row), row_start(row + 1), row_start(pixels.rows - 1 - row));
  }
  pixels.cell = Vec2(std::abs(across.x()), std::abs(down.y()));
  CenterGrid(pixels);
  return pixels;
}

}  // namespace rodasolo
