#pragma once

#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "boundary/soil.h"
#include "rodasolo/v1/soil.pb.h"

namespace rodasolo {

// Makes the soil that a checked message, with its defaults filled in, describes; it is not yet set
// up. An error starts with the field's path, such as "soil.bekker.preset". Any thread may call it.
using SoilFactory =
    std::function<absl::StatusOr<std::unique_ptr<Soil>>(const v1::Soil&, const ResourceLimits&)>;

}  // namespace rodasolo
