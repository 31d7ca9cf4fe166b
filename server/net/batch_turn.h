// One simulation's part in a StepBatch call.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "net/command_leases.h"
#include "rodasolo/v1/simulation_service.pb.h"
#include "sim/reports/deferred_state.h"
#include "sim/reports/readings.h"

namespace rodasolo {

struct BatchOrder {
  const std::string& request_id;
  bool reset = false;
  absl::StatusOr<RoverCommands> commands;
  uint32_t steps = 0;
  const Readings& readings;
  size_t index = 0;  // Its row of the readings.
};

struct BatchOutcome {
  absl::Status status;
  uint32_t steps_done = 0;
};

// What a simulation keeps from one call to the next.
struct BatchMemory {
  struct Draft {
    DeferredState state;
    v1::SimulationInfo info;
  };

  // Of the latest call that had an id.
  std::string request_id;
  BatchOutcome outcome;
  std::pair<uint64_t, uint64_t> left_at;  // The epoch and the step.

  // The board may be reading the one while the other is taken.
  std::array<Draft, 2> drafts;
  size_t next_draft = 0;
};

}  // namespace rodasolo
