// Finds where to truncate an interrupted run's CSV or recording, so a resumed run can append.
#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "sim/simulation.h"

namespace rodasolo::cli {

struct Continuation {
  uint64_t kept_bytes = 0;  // If 0, the file is written from its start.
  uint64_t last_step = 0;   // The last one in the file.
};

// Neither changes the file. One that is absent, empty or not regular has nothing to keep. They fail
// if it lacks the simulation's current state, and the caller prepends its name to the error.

// The kept bytes end before the rows of the current step.
absl::StatusOr<Continuation> FindCsvContinuation(const std::string& path,
                                                 const Simulation& simulation);
// The kept bytes end after the entry of the current step.
absl::StatusOr<Continuation> FindRecordingContinuation(const std::string& path,
                                                       Simulation& simulation);

}  // namespace rodasolo::cli
