// Values that mark missing data in files that do not declare them.
#pragma once

#include <string>
#include <vector>

#include "boundary/surface.h"

namespace rodasolo {

// Replaces by NaN each patch of a usual sentinel, such as -9999, that stands apart from the ground
// around it. The pixels are as stored. A warning is written to follow the file's path.
void RemoveSentinels(HeightGrid& pixels, std::vector<std::string>& warnings);

}  // namespace rodasolo
