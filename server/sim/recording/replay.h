// Gives a recording's states in order, and checks them by simulating again.
#pragma once

#include <memory>
#include <string>

#include "rodasolo/v1/recording.pb.h"
#include "sim/recording/resimulation.h"

namespace rodasolo {

// Errors continue a sentence that the file's name starts.
class Replay {
 public:
  enum class Event : uint8_t {
    kStep,
    kFailedStep,  // As it failed when it was recorded.
    kChange,      // Commands, a change of state by hand, or a change of soil.
    kJump,        // A reset or a restore.
    kEnd,
    kCut,  // The file ends, though the recording did not.
  };

  // Where this build's bits are not the recording's, that is an error if this build made it, or if
  // `strict`. Otherwise the checks end there, and the states go on.
  static absl::StatusOr<std::unique_ptr<Replay>> Open(ByteSource source, bool strict = false);

  // Goes on to the next thing that was recorded.
  absl::StatusOr<Event> Next();

  // As they were recorded.
  void ReadState(v1::SimulationState* out) const { *out = state_; }
  uint64_t step() const { return state_.step(); }
  const std::string& soil_name() const { return soil_name_; }
  const v1::Scenario& scenario() const { return *scenario_; }
  const v1::ProgramBuild& maker() const { return maker_; }
  // After kFailedStep.
  const std::string& failure() const { return entry_.step().failure().message(); }

  // Why the checks have ended, if they have.
  const absl::Status& difference() const { return difference_; }

 private:
  explicit Replay(ByteSource source) : frames_(std::move(source), ResourceLimits::Unlimited()) {}
  absl::Status Begin(bool strict);
  absl::Status TakeEntry();
  absl::Status NoteOutcome(const absl::Status& check);

  FrameReader frames_;
  std::shared_ptr<const v1::Scenario> scenario_;
  v1::ProgramBuild maker_;
  bool must_agree_ = true;
  v1::RecordingEntry entry_;
  v1::SimulationState state_;
  std::string soil_name_;
  std::unique_ptr<Resimulation> rerun_;  // Null once there is a difference.
  absl::Status difference_;
};

}  // namespace rodasolo
