// Tables with no header of a grid format: a matrix of heights, or the x, y and z of a grid's nodes.
// GDAL reads no matrix. Its XYZ driver needs sorted rows, keeps only 32 bits, and reads text as 0.
#pragma once

#include "io/terrain_files/raster/raster.h"

namespace rodasolo {

// A matrix has its first row in the north. It reads no sidecar files.
absl::StatusOr<Raster> OpenTextTable(const std::string& path, const ResourceLimits& limits,
                                     std::vector<std::string>& warnings);

}  // namespace rodasolo
