// The soils that run in this process, made from their description in a scenario.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "boundary/soil.h"
#include "rodasolo/v1/soil.pb.h"

namespace rodasolo {

// A SoilFactory for every kind but `remote`.
absl::StatusOr<std::unique_ptr<Soil>> MakeBuiltinSoil(const v1::Soil& soil,
                                                      const ResourceLimits& limits);

}  // namespace rodasolo
