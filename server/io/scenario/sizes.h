// Bounds on what multiplies, so that a short scenario cannot take hours or gigabytes.
#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "base/resource_limits.h"
#include "rodasolo/v1/scenario.pb.h"

namespace rodasolo {

absl::Status CheckRoverSize(const v1::Rover& rover, const std::string& path);

// Its rovers are complete, and its defaults filled in.
absl::Status CheckScenarioSize(const v1::Scenario& scenario, const ResourceLimits& limits);

// These two refuse a large fleet at once, where parsing it and completing its rovers would take
// seconds. They count only what is certain, so the checks above still follow.
absl::Status PrecheckFleetText(const std::string& text, const ResourceLimits& limits);
absl::Status PrecheckFleet(const v1::Scenario& scenario, const ResourceLimits& limits);

}  // namespace rodasolo
