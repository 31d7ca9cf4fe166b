// Reads a grid of heights or of soil classes from a raster, a table, an array or a mesh.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "boundary/surface.h"
#include "io/terrain_files/map_frame.h"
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
  // The rest apply to a map of classes.
  std::vector<double> classes;      // Those that the caller will look for.
  std::optional<MapFrame> terrain;  // A georeferenced map is placed on it, and cut to its extent.
  // Reads the file as release 0.1 did, for a snapshot that holds the file and not the placed map.
  bool as_release_0_1 = false;
};

struct Elevation {
  HeightGrid grid;       // In metres, with north along +y; NaN means no data.
  std::string format;    // "GeoTIFF".
  bool has_size = true;  // If false, the cell size is unknown and is set to 1 m.
  std::vector<std::string> warnings;
  std::optional<MapFrame> frame;       // Absent if the file is not georeferenced.
  std::optional<double> body_radius;   // m; of the planet, if the file gives it.
  std::vector<double> absent_classes;  // Those of the options that no pixel of the file has.
  bool holds_depths = false;           // The file says that its values count downward.
};

// A raster is centred on the origin, unless it is placed on a terrain. Errors and warnings start
// with the path.
absl::StatusOr<Elevation> ReadElevation(const std::string& path, const ElevationOptions& options,
                                        const ResourceLimits& limits);

}  // namespace rodasolo
