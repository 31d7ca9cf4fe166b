// Translates the failure of a call to a solver for whoever steps the simulation.
#pragma once

#include <stop_token>

#include "absl/status/status.h"

namespace rodasolo {

struct SolverCall {
  const char* action;        // Follows "did not" in a message.
  const char* setting;       // The key that sets the timeout.
  double timeout;            // Seconds.
  double reconnect_timeout;  // Seconds to wait for a solver that disconnects during the call.
  bool needs_state;          // It is meaningless to a solver that has lost the simulation's state.

  // A link's error, as the rest of a sentence that starts "soil NAME ".
  absl::Status Describe(const absl::Status& status, const std::stop_token& stop) const;
};

// Maps other codes to INTERNAL, since a solver's NOT_FOUND or ABORTED would mislead a Step's
// caller.
absl::Status AsSoilError(const absl::Status& status);

}  // namespace rodasolo
