// Tells whether the operator's --scenario is still the one that a saved simulation was made from.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "io/scenario/scenario.h"
#include "net/state_note.h"

namespace rodasolo {

using ScenarioFiles = std::set<ScenarioOrigin::File>;

// Loads a scenario and hands it to `build`, and gives every file that either of them read.
absl::StatusOr<ScenarioFiles> TraceScenario(
    const std::string& file, const std::stop_token& stop,
    const std::function<absl::Status(LoadedScenario, const ResourceLimits&)>& build);

// The names of the files that were edited, added or dropped.
std::set<std::string> ChangedFiles(const ScenarioFiles& before, const ScenarioFiles& now);

}  // namespace rodasolo
