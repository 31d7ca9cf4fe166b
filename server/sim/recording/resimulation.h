// Does a recording's entries again, with their answers in place of the soil, and checks each.
#pragma once

#include <memory>
#include <string>

#include "io/snapshot/snapshot.h"
#include "rodasolo/v1/recording.pb.h"
#include "sim/simulation.h"

namespace rodasolo {

// Errors continue a sentence that the file's name starts. After one, it is of no further use.
class Resimulation {
 public:
  static absl::StatusOr<std::unique_ptr<Resimulation>> From(Snapshot start);

  // FAILED_PRECONDITION says how the outcome differs from the entry's.
  absl::Status Check(const v1::RecordingEntry& entry);

 private:
  class Playback;

  explicit Resimulation(Snapshot start);
  absl::Status Do();
  absl::Status DoStep();
  absl::Status Jump(const v1::RecordedJump& jump);
  absl::Status CheckOutcome();
  absl::Status Differs(const std::string& how) const;

  Snapshot from_;  // The start, or the last jump.
  const bool same_build_;
  const v1::RecordingEntry* entry_ = nullptr;  // During Check.
  int answers_used_ = 0;
  bool strayed_ = false;  // A query came that the step did not have.
  v1::SimulationState state_;
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace rodasolo
