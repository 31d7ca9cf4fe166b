// From a raster file to a grid. Errors and warnings are written to follow the file's path.
#pragma once

#include <string>

#include "io/terrain_files/elevation.h"

namespace rodasolo {

// False if the file is in a format that we parse, and has no sidecar for GDAL or PROJ to read.
bool NeedsGdal(const std::string& path, const ElevationOptions& options);

// Unless `with_gdal`, it opens no file but `path`.
absl::StatusOr<Elevation> ReadRaster(const std::string& path, const ElevationOptions& options,
                                     bool with_gdal, const ResourceLimits& limits);

}  // namespace rodasolo
