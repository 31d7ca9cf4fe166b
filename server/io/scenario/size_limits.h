// Size limits, so that a short scenario cannot demand hours of work or gigabytes of memory.
#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "base/resource_limits.h"
#include "rodasolo/v1/scenario.pb.h"

namespace rodasolo {

absl::Status CheckRoverSize(const v1::Rover& rover, const std::string& path);

// `wheels` is the total of the rovers up to and including the one at `last_rover`.
absl::Status CheckWheelTotal(uint64_t wheels, int last_rover, const ResourceLimits& limits);

// The scenario's rovers must be complete, and its defaults filled in.
absl::Status CheckScenarioSize(const v1::Scenario& scenario, const ResourceLimits& limits);

// These reject an oversized fleet early, because parsing and completing it would take seconds. They
// use lower bounds, so the checks above must still run.
absl::Status PrecheckFleetText(const std::string& text, const ResourceLimits& limits);
absl::Status PrecheckFleet(const v1::Scenario& scenario, const ResourceLimits& limits);

}  // namespace rodasolo
