#include "io/terrain_files/elevation.h"

#include <filesystem>

#include "base/error.h"
#include "io/terrain_files/local_file.h"
#include "io/terrain_files/mesh_surface.h"
#include "io/terrain_files/raster/read_raster.h"
#include "io/terrain_files/sandbox/reader_process.h"

namespace rodasolo {
namespace {

// An ArcInfo binary grid and a Zarr array are folders, each with a header of a fixed name.
absl::StatusOr<std::string> LocalRaster(const std::string& path, const ResourceLimits& limits) {
  for (const char* header : {"hdr.adf", "HDR.ADF", ".zarray", ".zgroup", "zarr.json"}) {
    const std::filesystem::path inside = std::filesystem::path(path) / header;
    if (std::error_code error; !std::filesystem::exists(inside, error)) continue;
    const absl::StatusOr<std::string> local = LocalFile(inside, limits);
    if (local.ok()) return std::filesystem::path(*local).parent_path().string();
  }
  return LocalFile(path, limits);
}

}  // namespace

absl::StatusOr<Elevation> ReadElevation(const std::string& path, const ElevationOptions& options,
                                        const ResourceLimits& limits) {
  if (IsMeshFile(path) && !options.is_categorical) return ReadMeshSurface(path, options, limits);
  RODASOLO_ASSIGN_OR_RETURN(const std::string local, LocalRaster(path, limits));
  absl::StatusOr<Elevation> elevation =
      NeedsGdal(local, options) ? ReadRasterInSandbox(local, options, limits)
                                : ReadRaster(local, options, /*with_gdal=*/false, limits);
  if (!elevation.ok()) return Prefixed(elevation.status(), path);
  for (std::string& warning : elevation->warnings) warning.insert(0, path);
  return elevation;
}

}  // namespace rodasolo
