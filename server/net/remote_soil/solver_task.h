// How the failure of a call to a solver is told to those who step the simulation.
#pragma once

#include <stop_token>

#include "absl/status/status.h"

namespace rodasolo {

// One kind of call.
struct SolverTask {
  const char* words;    // They follow "did not".
  const char* setting;  // The key that limits it.
  double timeout;       // s.
  double patience;      // s to wait for a solver that goes away during it.
  bool needs_state;     // It means nothing to a solver that has lost the simulation's.

  // A link's error, as the rest of a sentence that starts "soil NAME ".
  absl::Status Worded(const absl::Status& status, const std::stop_token& stop) const;
};

// A solver's NOT_FOUND or ABORTED would mean something else to those who step the simulation.
absl::Status AsSoilError(const absl::Status& status);

}  // namespace rodasolo
