// Reads elevation files: GeoTIFF, ESRI ASCII, PDS 3 and 4, ISIS and PNG.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "boundary/surface.h"

namespace rodasolo {

// Counted from the file's first, top left, pixel.
struct PixelWindow {
  int64_t column = 0;
  int64_t row = 0;
  int64_t columns = 0;
  int64_t rows = 0;
};

// What the user knows better than the file.
struct ElevationOptions {
  std::optional<PixelWindow> window;
  std::optional<Vec2> cell;           // m between pixels.
  std::optional<Vec2> size;           // m that all the file's pixels cover.
  std::optional<double> nodata;       // As stored, before any scale.
  std::optional<double> body_radius;  // m; the cells are in degrees, on such a sphere.
  bool are_classes = false;  // The values name things, so a mean of two would mean nothing.
};

struct Elevation {
  HeightGrid grid;       // In metres, north along +y, centred on the origin; NaN where no data is.
  std::string format;    // "GeoTIFF".
  bool has_size = true;  // If not, nothing gave the cells a size, and they are 1 m.
  std::vector<std::string> warnings;
};

// Errors and warnings start with the path.
absl::StatusOr<Elevation> ReadElevation(const std::string& path, const ElevationOptions& options,
                                        const ResourceLimits& limits);

}  // namespace rodasolo
