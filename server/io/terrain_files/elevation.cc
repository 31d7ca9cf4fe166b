#include "io/terrain_files/elevation.h"

#include "base/error.h"
#include "io/terrain_files/local_file.h"
#include "io/terrain_files/mesh_surface.h"
#include "io/terrain_files/raster/read_raster.h"
#include "io/terrain_files/sandbox/reader_process.h"

namespace rodasolo {

absl::StatusOr<Elevation> ReadElevation(const std::string& path, const ElevationOptions& options,
                                        const ResourceLimits& limits) {
  if (IsMeshFile(path) && !options.is_categorical) return ReadMeshSurface(path, options, limits);
  RODASOLO_ASSIGN_OR_RETURN(const std::string local, LocalFile(path, limits));
  absl::StatusOr<Elevation> elevation =
      NeedsGdal(local, options) ? ReadRasterInSandbox(local, options, limits)
                                : ReadRaster(local, options, /*with_gdal=*/false, limits);
  if (!elevation.ok()) return Prefixed(elevation.status(), path);
  for (std::string& warning : elevation->warnings) warning.insert(0, path);
  return elevation;
}

}  // namespace rodasolo
