// Reads elevation files: GeoTIFF, ESRI ASCII, PDS 3 and 4, ISIS and PNG.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "boundary/surface.h"
#include "io/terrain_files/mesh_file.h"

namespace rodasolo {

// Counted from the file's first, top left, pixel.
struct PixelWindow {
  int64_t column = 0;
  int64_t row = 0;
  int64_t columns = 0;
  int64_t rows = 0;
};

struct ElevationOptions {
  std::optional<PixelWindow> window;
  std::optional<Vec2> cell;           // m between pixels.
  std::optional<Vec2> size;           // m that all the file's pixels cover.
  std::optional<double> nodata;       // As stored, before any scale.
  std::optional<double> body_radius;  // m; the cells are in degrees, on such a sphere.
  std::optional<int64_t> columns;     // Of a raw file.
  MeshOptions mesh;                   // For a mesh file.
  bool is_categorical = false;        // The values are class ids, so they are never interpolated.
};

struct Elevation {
  HeightGrid grid;       // In metres, north along +y, centred on the origin; NaN means no data.
  std::string format;    // "GeoTIFF".
  bool has_size = true;  // If false, the cell size is unknown and is set to 1 m.
  std::vector<std::string> warnings;
};

// Errors and warnings start with the path.
absl::StatusOr<Elevation> ReadElevation(const std::string& path, const ElevationOptions& options,
                                        const ResourceLimits& limits);

}  // namespace rodasolo
