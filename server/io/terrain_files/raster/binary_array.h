// Arrays of numbers with no georeference. Their first row is the northernmost, as in a picture.
// GDAL has no driver for .npy, and reads bare pixels only through a header file.
#pragma once

#include "io/terrain_files/raster/raster.h"

namespace rodasolo {

// NumPy's .npy.
absl::StatusOr<Raster> OpenNumpyArray(const std::string& path, const ResourceLimits& limits);

// .r16 and .raw hold 16-bit unsigned integers, and .r32 holds floats. It is square, unless
// `columns` is given.
absl::StatusOr<Raster> OpenRawArray(const std::string& path, std::optional<int64_t> columns,
                                    const ResourceLimits& limits,
                                    std::vector<std::string>& warnings);

}  // namespace rodasolo
