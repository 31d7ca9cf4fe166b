// The files that a soil's settings name, such as its map. A snapshot carries them, so that it opens
// after they have moved or changed.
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
