// A raster's pixel size, direction and height unit. The caller prepends its path to each message.
#pragma once

#include <gdal.h>

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "io/terrain_files/elevation.h"

namespace rodasolo {

struct Georeference {
  Vec2 across = Vec2::UnitX();  // m east and north, from a pixel to the next in its row.
  Vec2 down = -Vec2::UnitY();   // The same, to the next in its column.
  bool has_size = false;
  double height_unit = 1;  // m.
};

// Evaluated at the window's centre.
absl::StatusOr<Georeference> ReadGeoreference(GDALDatasetH dataset, const PixelWindow& window,
                                              const ElevationOptions& options,
                                              std::vector<std::string>& warnings);

// Reorders the pixels so that north is +y, centred on the origin. A rotated raster is resampled.
absl::StatusOr<HeightGrid> OrientNorthUp(HeightGrid pixels, const Georeference& reference,
                                         bool is_categorical, const ResourceLimits& limits);

}  // namespace rodasolo
