// From a scenario's soft soil to its settings.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "rodasolo/v1/soil.pb.h"
#include "soil/bekker/soil.h"

namespace rodasolo {

bool IsTextbook(const v1::BekkerSoil& soil);

// The preset's parameters, with the message's overrides. `path` is the message's, for errors.
absl::StatusOr<BekkerParameters> BekkerParametersOf(const v1::BekkerSoil& soil,
                                                    const std::string& path = "soil.bekker");

// Also reads the map.
absl::StatusOr<BekkerSettings> BekkerSettingsOf(const v1::BekkerSoil& soil,
                                                const ResourceLimits& limits);

}  // namespace rodasolo
