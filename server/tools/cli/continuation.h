// Where the CSV or the recording of an interrupted run is cut, so that a run that goes on from its
// checkpoint can append to it.
#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "sim/simulation.h"

namespace rodasolo::cli {

struct Continuation {
  uint64_t kept_bytes = 0;  // With none, the file is written from its start.
  uint64_t last_step = 0;   // That the file holds now.
};

// Neither changes the file. One that is absent, empty or not a plain file has nothing to keep. The
// error, for one that does not hold the simulation as it now is, continues a sentence that its name
// starts.

// The kept bytes end before the rows of the present step.
absl::StatusOr<Continuation> FindCsvContinuation(const std::string& path,
                                                 const Simulation& simulation);
// The kept bytes end after the entry of the present step.
absl::StatusOr<Continuation> FindRecordingContinuation(const std::string& path,
                                                       Simulation& simulation);

}  // namespace rodasolo::cli
