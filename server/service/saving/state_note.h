#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "rodasolo/v1/simulation_service.pb.h"

namespace rodasolo {

// A fingerprint of the operator's --scenario when a simulation was made from it.
struct ScenarioOrigin {
  struct File {
    std::string name;  // Without its folder, so that the scenario may be moved.
    std::string sha256;
    friend auto operator<=>(const File&, const File&) = default;
  };

  std::set<File> files;         // The scenario's own, and every other that was read for it.
  std::optional<double> speed;  // The --speed of the latest start.
};

// The metadata that a state folder keeps beside a simulation's snapshot. It is also valid for any
// earlier snapshot of that simulation, so the two files need not be replaced together.
struct StateNote {
  std::string name;
  std::optional<v1::Pacing> pacing;
  uint64_t epoch = 0;  // An upper bound on the epochs that any run has used.
  // Microseconds since 1970, which orders the list. It is 0 in a note of release 0.1.
  int64_t created = 0;
  bool stopped = false;  // The snapshot was taken as the server stopped, so nothing came after it.
  std::optional<ScenarioOrigin> origin;

  // A killed run cannot record how far it raised the epoch, so while the server runs the note
  // reserves this many.
  static constexpr uint64_t kReservedEpochs = 1'000'000'000;

  // Updates it from a running simulation.
  void Follow(const v1::SimulationInfo& info);
};

// The file is YAML. Any name round-trips exactly.
std::string ToText(const StateNote& note);
absl::StatusOr<StateNote> ParseStateNote(const std::string& text);

}  // namespace rodasolo
