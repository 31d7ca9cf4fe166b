#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "rodasolo/v1/simulation_service.pb.h"

namespace rodasolo {

// What the operator's --scenario was when a simulation was made from it.
struct ScenarioOrigin {
  struct File {
    std::string name;  // Without its folder, so that the scenario may be moved.
    std::string sha256;
    friend auto operator<=>(const File&, const File&) = default;
  };

  std::set<File> files;         // The scenario's own, and every other that was read for it.
  std::optional<double> speed;  // The --speed of the latest start.
};

// What a state folder keeps beside a simulation's snapshot. It holds for any earlier snapshot of
// that simulation too, so the two files need not be replaced in one step.
struct StateNote {
  std::string name;
  std::optional<v1::Pacing> pacing;
  uint64_t epoch = 0;  // No run has passed it.
  // Microseconds since 1970, which orders the list. It is 0 in a note of release 0.1.
  int64_t created = 0;
  bool stopped = false;  // The snapshot was taken as the server stopped, so nothing came after it.
  std::optional<ScenarioOrigin> origin;

  // A run that is killed cannot say how far it raised the epoch, so while it runs the note holds
  // one this far ahead.
  static constexpr uint64_t kReservedEpochs = 1'000'000'000;

  // Makes it the note of a simulation that is being served.
  void Follow(const v1::SimulationInfo& info);
};

// YAML, with one key a line. Every name is read back as it was.
std::string ToText(const StateNote& note);
absl::StatusOr<StateNote> ParseStateNote(const std::string& text);

}  // namespace rodasolo
