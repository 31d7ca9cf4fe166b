// Opens a raster with GDAL. Call it only in the reader's process, since a file can name others.
#pragma once

#include "io/terrain_files/raster/raster.h"

namespace rodasolo {

// Chooses the layer and the band that hold heights. A file of bare pixels is opened through the
// label beside it. The error is kUnimplemented if no driver knows the file. Every file that GDAL
// lists for it is checked against `limits`.
absl::StatusOr<Raster> OpenWithGdal(const std::string& path, const ElevationOptions& options,
                                    const ResourceLimits& limits,
                                    std::vector<std::string>& warnings);

// The coordinate system in the .prj file beside `path`, or null.
SpatialReference ReadPrjFile(const std::string& path);

}  // namespace rodasolo
