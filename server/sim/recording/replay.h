// Reads a recording's states in order, and verifies them by resimulation.
#pragma once

#include <memory>
#include <string>

#include "rodasolo/v1/recording.pb.h"
#include "sim/recording/resimulation.h"

namespace rodasolo {

// The caller puts the file's name in front of each error message.
class Replay {
 public:
  enum class Event : uint8_t {
    kStep,
    kFailedStep,  // It failed when it was recorded.
    kChange,      // SetCommands, SetState or SetSoil.
    kResetOrRestore,
    kEnd,
    kTruncated,  // The file ends before the recording's last entry.
  };

  // A result that differs from the recording is an error if this build recorded it, or if `strict`.
  // Otherwise verification stops there, and the recorded states are still returned.
  static absl::StatusOr<std::unique_ptr<Replay>> Open(ByteSource source, bool strict = false);

  absl::StatusOr<Event> Next();

  // These return recorded values.
  void ReadState(v1::SimulationState* out) const { *out = state_; }
  uint64_t step() const { return state_.step(); }
  const std::string& soil_name() const { return soil_name_; }
  const v1::Scenario& scenario() const { return *scenario_; }
  const v1::ProgramBuild& recorded_by() const { return recorded_by_; }
  // After kFailedStep.
  const std::string& failure() const { return entry_.step().failure().message(); }

  // Why verification has stopped, if it has.
  const absl::Status& difference() const { return difference_; }

 private:
  explicit Replay(ByteSource source) : frames_(std::move(source), ResourceLimits::Unlimited()) {}
  absl::Status Begin(bool strict);
  absl::Status TakeEntry();
  absl::Status HandleDifference(const absl::Status& check);

  FrameReader frames_;
  std::shared_ptr<const v1::Scenario> scenario_;
  v1::ProgramBuild recorded_by_;
  bool strict_ = true;
  v1::RecordingEntry entry_;
  v1::SimulationState state_;
  std::string soil_name_;
  std::unique_ptr<Resimulation> resimulation_;  // Null once there is a difference.
  absl::Status difference_;
};

}  // namespace rodasolo
