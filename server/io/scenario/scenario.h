// Loads a user's scenario, fills in what it omits, and validates it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "io/yaml/source_map.h"
#include "rodasolo/v1/scenario.pb.h"

namespace rodasolo {

// A scenario that satisfies every rule of the .proto files, in which
// - `terrain` (with a surface), `soil` (with a kind) and `solver` are present, and so is a rover;
// - each rover has its `chassis`, `start` and wheels, and no `base` or `every_wheel`;
// - rovers, links and wheels have unique names, and every wheel has a position;
// - each number with a declared default is present, and paths are absolute.
// Defaults that depend on other fields, and references by name, are resolved by the builders.
struct LoadedScenario {
  v1::Scenario scenario;
  SourceMap source;
  std::vector<std::string> warnings;  // What was ignored or assumed.
};

absl::StatusOr<LoadedScenario> LoadScenario(const v1::ScenarioSource& source,
                                            const ResourceLimits& limits);
absl::StatusOr<LoadedScenario> LoadScenarioFile(const std::filesystem::path& path,
                                                const ResourceLimits& limits);

}  // namespace rodasolo
