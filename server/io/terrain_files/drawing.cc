#include "io/terrain_files/drawing.h"

#include <cpl_vsi.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <vector>

#include "base/error.h"
#include "collision/heightfield/grid.h"
#include "io/terrain_files/gdal_session.h"

namespace rodasolo {
namespace {

constexpr int kImageSide = 1200;  // Pixels.

HeightGrid SampleTops(const Terrain& terrain, const Vec3& low, const Vec3& high) {
  const Vec2 size = (high - low).head<2>();
  const double pixel = size.maxCoeff() / kImageSide;
  HeightGrid tops{.columns = std::max(1, static_cast<int>(std::round(size.x() / pixel))),
                  .rows = std::max(1, static_cast<int>(std::round(size.y() / pixel))),
                  .cell = Vec2::Constant(pixel),
                  .corner = low.head<2>() + Vec2::Constant(pixel / 2)};
  tops.heights.resize(NodeIndex(tops, 0, tops.rows));
  GroundList hits;
  ForEachNode(tops, [&](double x, double y, double& top) {
    hits.clear();
    terrain.ProbeWheel(
        {.kind = ProbeKind::kRay, .hub = {x, y, high.z() + 1}, .margin = high.z() - low.z() + 2}, 0,
        hits);
    top = hits.empty() ? NAN : high.z() + 1 - hits[0].gap / hits[0].normal.z();
  });
  return tops;
}

// The gradient, by finite differences over the neighbours that have data.
Vec2 SlopeAt(const HeightGrid& tops, int column, int row) {
  const auto along = [&](int east, int north) {
    double rise = 0;
    int count = 0;
    for (const int sign : {-1, 1}) {
      const int x = column + sign * east;
      const int y = row + sign * north;
      if (x < 0 || x >= tops.columns || y < 0 || y >= tops.rows || std::isnan(tops.At(x, y)))
        continue;
      rise += sign * (tops.At(x, y) - tops.At(column, row));
      ++count;
    }
    return count > 0 ? rise / (count * tops.cell.x()) : 0;
  };
  return {along(1, 0), along(0, 1)};
}

// Red, green and blue for each pixel, from the north-west corner.
std::vector<uint8_t> Shade(const HeightGrid& tops) {
  double lowest = kInfinity;
  double highest = -kInfinity;
  double slopes = 0;
  double count = 0;
  for (int row = 0; row < tops.rows; ++row) {
    for (int column = 0; column < tops.columns; ++column) {
      if (std::isnan(tops.At(column, row))) continue;
      lowest = std::min(lowest, tops.At(column, row));
      highest = std::max(highest, tops.At(column, row));
      slopes += SlopeAt(tops, column, row).norm();
      ++count;
    }
  }
  // Normalize the mean slope, so that flat ground and unscaled images still show their features.
  const double gain = slopes > 0 ? std::min(0.25 * count / slopes, 20.0) : 1;
  const Vec3 light = Vec3(-1, 1, 1.2).normalized();
  const std::array<Vec3, 3> ramp = {Vec3(126, 82, 62), Vec3(214, 158, 106), Vec3(250, 238, 214)};

  std::vector<uint8_t> pixels;
  pixels.reserve(3 * tops.heights.size());
  for (int row = tops.rows - 1; row >= 0; --row) {
    for (int column = 0; column < tops.columns; ++column) {
      Vec3 colour(40, 90, 170);
      if (const double top = tops.At(column, row); !std::isnan(top)) {
        const double level = highest > lowest + 1e-9 ? 2 * (top - lowest) / (highest - lowest) : 1;
        const size_t band = level < 1 ? 0 : 1;
        const Vec2 slope = gain * SlopeAt(tops, column, row);
        const double lit = std::max(0.0, Vec3(-slope.x(), -slope.y(), 1).normalized().dot(light));
        colour =
            (ramp[band] + (ramp[band + 1] - ramp[band]) * (level - static_cast<double>(band))) *
            (0.25 + lit);
      }
      for (const double value : colour)
        pixels.push_back(static_cast<uint8_t>(std::min(value, 255.0)));
    }
  }
  return pixels;
}

absl::StatusOr<std::string> EncodePng(int columns, int rows, std::vector<uint8_t> pixels) {
  const GdalSession session;
  static std::atomic<uint64_t> drawings;
  const std::string name = absl::StrCat("/vsimem/drawing", drawings++, ".png");
  const GdalDataset image(
      GDALCreate(GDALGetDriverByName("MEM"), "", columns, rows, 3, GDT_Byte, nullptr));
  if (image != nullptr &&
      GDALDatasetRasterIO(image.get(), GF_Write, 0, 0, columns, rows, pixels.data(), columns, rows,
                          GDT_Byte, 3, nullptr, 3, 3 * columns, 1) == CE_None) {
    const GdalDataset encoded(GDALCreateCopy(GDALGetDriverByName("PNG"), name.c_str(), image.get(),
                                             0, nullptr, nullptr, nullptr));
  }
  vsi_l_offset size = 0;
  const GByte* bytes = VSIGetMemFileBuffer(name.c_str(), &size, 0);
  if (bytes == nullptr)
    return absl::InternalError("cannot encode a PNG" + GdalSession::LastError());
  std::string png(bytes, bytes + size);
  VSIUnlink(name.c_str());
  return png;
}

}  // namespace

absl::StatusOr<std::string> DrawTerrain(const Terrain& terrain, const Bounds& bounds) {
  const HeightGrid tops = SampleTops(terrain, bounds.low, bounds.high);
  return EncodePng(tops.columns, tops.rows, Shade(tops));
}

}  // namespace rodasolo
