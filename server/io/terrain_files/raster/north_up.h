#pragma once

#include "io/terrain_files/raster/georeference.h"

namespace rodasolo {

// Reorders the pixels so that north is +y, centred on the origin. A rotated or sheared raster is
// resampled.
absl::StatusOr<HeightGrid> OrientNorthUp(HeightGrid pixels, const Georeference& reference,
                                         bool is_categorical, const ResourceLimits& limits);

}  // namespace rodasolo
