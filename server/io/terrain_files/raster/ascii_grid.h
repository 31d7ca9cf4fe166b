// Grids that are a header and then a list of numbers. GDAL reads text in a cell as 0, and does not
// count the values, so they are read here. So is an ESRI header, which GDAL refuses with a
// byte-order mark or in UTF-16, and which then needs no child process.
#pragma once

#include "io/terrain_files/raster/raster.h"

namespace rodasolo {

struct GridBody {
  int64_t columns = 0;
  int64_t rows = 0;
  std::optional<double> nodata;
  std::optional<int> header_lines;  // Absent: those that start with a keyword.
  bool starts_in_south = false;
};

// Checks the whole file, and returns the window.
absl::StatusOr<HeightGrid> ReadGridBody(const std::string& path, const GridBody& body,
                                        const PixelWindow& window, const ResourceLimits& limits);

// Whether it starts as an ESRI ASCII grid does.
bool IsEsriGrid(const std::string& path);

// It reads no sidecar files.
absl::StatusOr<Raster> OpenEsriGrid(const std::string& path, const ResourceLimits& limits);

}  // namespace rodasolo
