// How large a file's pixels are on the ground, which way they run, and what its heights measure.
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

// At the middle of the window. Errors and warnings continue a sentence that the path starts.
absl::StatusOr<Georeference> ReadGeoreference(GDALDatasetH dataset, const PixelWindow& window,
                                              const ElevationOptions& options,
                                              std::vector<std::string>& warnings);

// From a grid whose heights are in the file's order to one with north along +y, centred on the
// origin. Pixels that lie at an angle are resampled. An error continues a sentence that the path
// starts.
absl::StatusOr<HeightGrid> TurnNorthUp(HeightGrid pixels, const Georeference& reference,
                                       bool are_classes, const ResourceLimits& limits);

}  // namespace rodasolo
