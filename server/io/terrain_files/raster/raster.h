// An open raster of any format. Its errors and warnings are written to follow the file's path.
#pragma once

#include <ogr_srs_api.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "io/terrain_files/elevation.h"

namespace rodasolo {

// GDAL's six numbers t. The map's x is t0 + t1 · column + t2 · row, and its y is t3 + t4 · column +
// t5 · row, where both are counted from the outer corner of the first pixel.
using GeoTransform = std::array<double, 6>;

using SpatialReference = std::shared_ptr<void>;

// Takes ownership, and puts the axes in the order of a geotransform.
inline SpatialReference OwnSystem(OGRSpatialReferenceH system) {
  if (system == nullptr) return nullptr;
  OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
  return {system, OSRRelease};
}

struct Raster {
  std::string format;  // Such as "GeoTIFF".
  int64_t columns = 0;
  int64_t rows = 0;
  std::optional<GeoTransform> transform;
  SpatialReference system;
  bool is_in_degrees = false;  // Its axes are named as longitude and latitude.

  // A height is  stored value · scale + offset,  in `unit`.
  double scale = 1;
  double offset = 0;
  std::string unit;
  bool is_float32 = false;
  bool is_unsigned = false;
  // The red value of each index, if the pixels are those of a picture with a palette.
  std::vector<double> palette;
  bool has_grey_palette = false;

  // Returns the stored values with the first row first, and NaN for declared no data.
  std::function<absl::StatusOr<HeightGrid>(const PixelWindow&)> read;
};

inline HeightGrid BlankPixels(const PixelWindow& window) {
  return {.columns = static_cast<int>(window.columns),
          .rows = static_cast<int>(window.rows),
          .heights = std::vector<double>(window.columns * window.rows)};
}

// Such as ".tif".
inline std::string RasterExtension(const std::filesystem::path& path) {
  return absl::AsciiStrToLower(path.extension().string());
}

// The file with that extension, in lower or upper case, in place of the path's own.
inline std::optional<std::string> FindSidecar(std::filesystem::path path,
                                              const std::string& extension) {
  for (const std::string& each : {extension, absl::AsciiStrToUpper(extension)}) {
    std::error_code error;
    if (std::filesystem::exists(path.replace_extension(each), error)) return path.string();
  }
  return std::nullopt;
}

}  // namespace rodasolo
