// Loads and builds the rovers that the command line of `rodasolo rover` names.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "tools/cli/rover/description.h"

namespace rodasolo::inspection {

struct RoverInput {
  std::string file;                     // A robot description, a scenario, or a preset's name.
  std::vector<std::string> xacro_args;  // Each is NAME:=VALUE.
  std::vector<std::string> package_paths;
  std::vector<std::string> skip_packages;
  std::string keys;  // Any of a rover's keys, as YAML.
};

// A scenario's terrain and soil are not opened.
absl::StatusOr<Inspection> Inspect(const RoverInput& input, const ResourceLimits& limits);

}  // namespace rodasolo::inspection
