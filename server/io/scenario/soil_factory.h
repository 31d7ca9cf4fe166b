#pragma once

#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "boundary/soil.h"
#include "rodasolo/v1/soil.pb.h"

namespace rodasolo {

// Makes a soil, not yet set up, from a checked message with its defaults filled in. An error has a
// field path, such as "soil.bekker.preset". Any thread may call it.
using SoilFactory =
    std::function<absl::StatusOr<std::unique_ptr<Soil>>(const v1::Soil&, const ResourceLimits&)>;

}  // namespace rodasolo
