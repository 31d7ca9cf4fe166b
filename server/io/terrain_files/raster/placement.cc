#include "io/terrain_files/raster/placement.h"

#include <gdal_alg.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "collision/heightfield/grid.h"
#include "io/terrain_files/raster/georeference.h"

namespace rodasolo {
namespace {

using Box2 = Eigen::AlignedBox2d;

// Converts between the world's metres and a raster's pixel coordinates, which are whole at the
// pixels' edges. If either side has no coordinate system, it is taken to share the other's.
class PixelTransformer {
 public:
  PixelTransformer(const Raster& raster, const MapFrame& terrain) {
    const std::string system = terrain.system.empty() ? "" : WktOf(raster.system);
    const GeoTransform world = {terrain.origin.x(), terrain.x_axis.x(), terrain.y_axis.x(),
                                terrain.origin.y(), terrain.x_axis.y(), terrain.y_axis.y()};
    GeoTransform map = *raster.transform;
    const auto create = [&] {
      exact_.reset(GDALCreateGenImgProjTransformer3(
          system.c_str(), map.data(), system.empty() ? "" : terrain.system.c_str(), world.data()));
    };
    create();
    if (raster.system == nullptr || OSRIsGeographic(raster.system.get()) == 0) return;
    // One file may count longitudes from 0°, and the other from -180°.
    const double column = ToPixel((terrain.low + terrain.high) / 2).x();
    const double turns = std::round((column - 0.5 * raster.columns) * map[1] / 360);
    if (!std::isfinite(turns) || turns == 0) return;
    map[0] += 360 * turns;
    create();
  }

  // Both give NaN where there is no such point.
  Vec2 ToPixel(const Vec2& point) const { return Convert(point, /*to_pixel=*/true); }
  Vec2 ToWorld(const Vec2& pixel) const { return Convert(pixel, /*to_pixel=*/false); }

  // Gives each node the value of the pixel that holds it.
  void Sample(const HeightGrid& pixels, HeightGrid& grid) const {
    constexpr double kTolerance = 1e-4;  // Pixels.
    void* fast = GDALCreateApproxTransformer(GDALGenImgProjTransform, exact_.get(), kTolerance);
    std::vector<double> x(grid.columns);
    std::vector<double> y(grid.columns);
    std::vector<double> z(grid.columns);
    std::vector<int> found(grid.columns);
    for (int row = 0; row < grid.rows; ++row) {
      for (int i = 0; i < grid.columns; ++i) x[i] = grid.corner.x() + i * grid.cell.x();
      std::ranges::fill(y, grid.corner.y() + row * grid.cell.y());
      std::ranges::fill(z, 0);
      GDALApproxTransform(fast, 1, grid.columns, x.data(), y.data(), z.data(), found.data());
      for (int i = 0; i < grid.columns; ++i) {
        const bool inside =
            found[i] != 0 && x[i] >= 0 && x[i] < pixels.columns && y[i] >= 0 && y[i] < pixels.rows;
        grid.heights.push_back(inside ? pixels.At(static_cast<int>(x[i]), static_cast<int>(y[i]))
                                      : NAN);
      }
    }
    GDALDestroyApproxTransformer(fast);
  }

 private:
  Vec2 Convert(Vec2 point, bool to_pixel) const {
    double z = 0;
    int found = 0;
    if (exact_ != nullptr) {
      GDALGenImgProjTransform(exact_.get(), to_pixel ? 1 : 0, 1, &point.x(), &point.y(), &z,
                              &found);
    }
    return found != 0 && point.allFinite() ? point : Vec2::Constant(NAN);
  }

  std::unique_ptr<void, void (*)(void*)> exact_{nullptr, GDALDestroyGenImgProjTransformer};
};

Vec2 CornerOf(const Box2& box, int index) {
  return box.corner(static_cast<Box2::CornerType>(index));
}

// The part of the terrain that the map may cover.
Box2 CoveredArea(const PixelTransformer& transformer, const Vec2& size, const MapFrame& terrain) {
  Box2 ground(terrain.low, terrain.high);
  const Box2 map(Vec2::Zero(), size);
  bool covers_all = true;
  for (int i = 0; i < 4; ++i) {
    covers_all = covers_all && map.contains(transformer.ToPixel(CornerOf(ground, i)));
  }
  if (covers_all) return ground;
  constexpr int kSteps = 16;
  Box2 footprint;
  for (int i = 0; i <= kSteps; ++i) {
    for (int j = 0; j <= kSteps; ++j) {
      const Vec2 point = transformer.ToWorld(size.cwiseProduct(Vec2(i, j)) / kSteps);
      if (point.allFinite()) footprint.extend(point);
    }
  }
  if (footprint.isEmpty()) return footprint;
  // The edges may bulge between the samples.
  const Vec2 margin = footprint.sizes() / 100;
  return ground.intersection(Box2(Vec2(footprint.min() - margin), Vec2(footprint.max() + margin)));
}

}  // namespace

absl::StatusOr<std::optional<HeightGrid>> PlaceOnTerrain(const Raster& raster,
                                                         const HeightGrid& pixels,
                                                         const MapFrame& terrain,
                                                         const ResourceLimits& limits) {
  const PixelTransformer transformer(raster, terrain);
  const Box2 area = CoveredArea(transformer, Vec2(pixels.columns, pixels.rows), terrain);
  if (area.isEmpty() || !(area.volume() > 0)) return std::nullopt;

  // The pixels that a metre along the world's x and y crosses.
  const Vec2 first = transformer.ToPixel(area.min());
  const Vec2 along_x = (transformer.ToPixel(CornerOf(area, 1)) - first) / area.sizes().x();
  const Vec2 along_y = (transformer.ToPixel(CornerOf(area, 2)) - first) / area.sizes().y();
  const Vec2 density(along_x.x(), along_y.y());
  bool is_aligned = true;
  for (const Vec2& point :
       {CornerOf(area, 1), CornerOf(area, 2), area.max(), Vec2(area.center())}) {
    const Vec2 expected = first + density.cwiseProduct(point - area.min());
    is_aligned = is_aligned && (transformer.ToPixel(point) - expected).norm() < 1e-4;
  }

  HeightGrid grid;
  Vec2 low = area.min();
  if (is_aligned) {
    // The map keeps its own pixels, from the edge at or below the area's.
    grid.cell = density.cwiseAbs().cwiseInverse();
    const Vec2 edges = first.cwiseQuotient(density).cwiseQuotient(grid.cell);
    low -= grid.cell.cwiseProduct(edges - Vec2(edges.array().floor()));
  } else {
    // A turned map's edges become stairs, which finer cells keep small.
    constexpr double kCellsPerPixel = 8;
    constexpr double kMinCells = 512;
    const double max_nodes = std::min(4e6 + 4.0 * pixels.heights.size(), 0.4 * kMaxGridNodes);
    const double fine = std::fmin(area.sizes().maxCoeff() / kMinCells,
                                  1 / (kCellsPerPixel * std::max(along_x.norm(), along_y.norm())));
    grid.cell.setConstant(std::max(fine, std::sqrt(area.volume() / max_nodes)));
  }
  const Vec2 counts = (area.max() - low).cwiseQuotient(grid.cell).array().floor() + 1;
  if (!(counts.minCoeff() >= 1 && counts.prod() <= kMaxGridNodes)) return std::nullopt;
  grid.columns = static_cast<int>(counts.x());
  grid.rows = static_cast<int>(counts.y());
  grid.corner = low + grid.cell / 2;
  const size_t nodes = NodeIndex(grid, 0, grid.rows);
  RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckTerrainNodes(nodes), ", once placed, "));
  grid.heights.reserve(nodes);
  transformer.Sample(pixels, grid);
  if (std::ranges::all_of(grid.heights, [](double value) { return std::isnan(value); })) {
    return std::nullopt;
  }
  return grid;
}

std::optional<Vec2> CenterOnTerrain(const Raster& raster, const MapFrame& terrain) {
  const Vec2 center =
      PixelTransformer(raster, terrain).ToWorld(Vec2(raster.columns, raster.rows) / 2);
  return center.allFinite() ? std::optional(center) : std::nullopt;
}

}  // namespace rodasolo
