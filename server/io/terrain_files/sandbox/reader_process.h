// Runs GDAL and PROJ in a child process that can open neither a file nor a connection by itself.
// So no format can refer to anything that FileBroker does not allow, and a crash fails one call.
#pragma once

#include <string>

#include "io/terrain_files/elevation.h"

namespace rodasolo {

// As ReadRaster does. `path` is absolute.
absl::StatusOr<Elevation> ReadRasterInSandbox(const std::string& path,
                                              const ElevationOptions& options,
                                              const ResourceLimits& limits);

}  // namespace rodasolo
