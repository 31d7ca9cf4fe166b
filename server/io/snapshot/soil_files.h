// A snapshot carries the files that its soil names, so that it opens after they move or change.
#pragma once

#include <map>
#include <string>

#include "io/scenario/soil_factory.h"

namespace rodasolo {

using SoilFiles = std::map<std::string, std::string>;  // From a path to its bytes.

// A file that cannot be read is left out; the soil reports that error.
std::shared_ptr<const SoilFiles> GatherSoilFiles(const v1::Soil& soil,
                                                 const ResourceLimits& limits);

// Creates the soil, with the copies in `files` in place of the files that it names.
absl::StatusOr<std::unique_ptr<Soil>> MakeSoilFromFiles(const SoilFactory& soils, v1::Soil soil,
                                                        const SoilFiles& files,
                                                        ResourceLimits limits);

}  // namespace rodasolo
