// Detects whether the operator's --scenario has changed since a saved simulation was made from it.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "io/scenario/scenario.h"
#include "service/saving/state_note.h"

namespace rodasolo {

using ScenarioFiles = std::set<ScenarioOrigin::File>;

// Loads a scenario and hands it to `build`, and returns every file that either of them read.
absl::StatusOr<ScenarioFiles> TraceScenario(
    const std::string& file, const std::stop_token& stop,
    const std::function<absl::Status(LoadedScenario, const ResourceLimits&)>& build);

// The names of the files that were edited, added or dropped.
std::set<std::string> ChangedFiles(const ScenarioFiles& before, const ScenarioFiles& now);

}  // namespace rodasolo
