// Loads a user's scenario, fills in what it omits, and validates it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/error.h"
#include "base/resource_limits.h"
#include "io/yaml/source_map.h"
#include "rodasolo/v1/scenario.pb.h"

namespace rodasolo {

// A scenario that satisfies every rule of the .proto files, in which
// - `terrain` (with a surface), `soil` (with a kind) and `solver` are present, and so is a rover;
// - each rover has its `chassis` with a size, its `start` and its wheels, and no `every_wheel`;
// - a rover has no `base`, except that one with no wheels has the preset "none";
// - rovers name no file: a collider's mesh is a `hull`, and a wheel's mesh is a `surface`;
// - rovers, links and wheels have unique names, every collider has a name, and every wheel has a
//   position;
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

// The last stage of loading, for a caller that has put the scenario together itself, with absolute
// paths. An error keeps its field's path, for `loaded.source` to locate.
absl::Status CompleteScenario(LoadedScenario& loaded, const ResourceLimits& limits);

// Returns the soil of a loaded file or text. It requires a `soil` key, since the default, rigid
// ground, is not what someone who asks for a soil means.
inline absl::StatusOr<v1::Soil> SoilOf(const absl::StatusOr<LoadedScenario>& loaded) {
  RODASOLO_RETURN_IF_ERROR(loaded.status());
  if (loaded->source.lines.contains("soil")) return loaded->scenario.soil();
  return loaded->source.Locate(
      Invalid("there is no `soil` key; write one, such as `soil: {bekker: {preset: dry_sand}}`"));
}

}  // namespace rodasolo
