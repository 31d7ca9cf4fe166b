#pragma once

#include <string>
#include <vector>

#include "io/workbook/workbook.h"

namespace rodasolo {

// Reads a zipped workbook in this process. It changes GDAL's global settings and frees nothing, so
// the process must exit afterwards.
absl::StatusOr<std::vector<Sheet>> ReadSheetsWithGdal(std::string bytes);

}  // namespace rodasolo
