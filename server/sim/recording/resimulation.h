// Repeats a recording's entries, with the recorded answers in place of the soil, and checks each.
#pragma once

#include <memory>
#include <string>

#include "io/snapshot/snapshot.h"
#include "rodasolo/v1/recording.pb.h"
#include "sim/simulation.h"

namespace rodasolo {

// The state that a reset, a restore or a change of soil ended in; null for other entries.
const v1::RecordedJump* SavedStateOf(const v1::RecordingEntry& entry);

// The caller puts the file's name in front of each error message. After an error it is unusable.
class Resimulation {
 public:
  static absl::StatusOr<std::unique_ptr<Resimulation>> From(Snapshot start);

  // FAILED_PRECONDITION says how the outcome differs from the entry's.
  absl::Status Check(const v1::RecordingEntry& entry);

 private:
  class Playback;

  explicit Resimulation(Snapshot start);
  absl::Status ApplyChange();
  absl::Status Step();
  absl::Status CheckOutcome();
  absl::Status Differs(const std::string& how) const;

  Snapshot from_;  // The start, or the last saved state.
  const bool same_build_;
  const v1::RecordingEntry* entry_ = nullptr;  // During Check.
  int answers_used_ = 0;
  bool unexpected_query_ = false;
  v1::SimulationState state_;
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace rodasolo
