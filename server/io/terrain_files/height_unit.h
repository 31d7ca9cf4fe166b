// What a file's heights are measured in.
#pragma once

#include <gdal.h>

#include <string>
#include <vector>

namespace rodasolo {

// Metres in one unit. Warnings continue a sentence that the path starts.
double HeightUnit(GDALDatasetH dataset, std::vector<std::string>& warnings);

}  // namespace rodasolo
