#include "sim/recording/replay.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "io/snapshot/build.h"

namespace rodasolo {
namespace {

bool HasSameRovers(const v1::Scenario& scenario, const v1::SimulationState& state) {
  return std::equal(scenario.rovers().begin(), scenario.rovers().end(), state.rovers().begin(),
                    state.rovers().end(), [](const v1::Rover& rover, const v1::RoverState& stored) {
                      return rover.wheels_size() == stored.wheels_size();
                    });
}

Replay::Event EventOf(const v1::RecordingEntry& entry) {
  using Event = Replay::Event;
  if (entry.has_step()) return entry.step().has_failure() ? Event::kFailedStep : Event::kStep;
  if (entry.has_end()) return Event::kEnd;
  return entry.has_reset() || entry.has_restore() ? Event::kResetOrRestore : Event::kChange;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Replay>> Replay::Open(ByteSource source, bool strict) {
  std::unique_ptr<Replay> replay(new Replay(std::move(source)));
  RODASOLO_RETURN_IF_ERROR(replay->Begin(strict));
  return replay;
}

absl::Status Replay::Begin(bool strict) {
  RODASOLO_ASSIGN_OR_RETURN(Snapshot start, ReadSnapshot(frames_, FileKind::kRecording));
  scenario_ = start.scenario;
  recorded_by_ = start.header.build();
  strict_ = strict || IsThisBuild(recorded_by_);
  soil_name_ = start.soil.traits().name();
  absl::StatusOr<std::unique_ptr<Resimulation>> started = Resimulation::From(std::move(start));
  RODASOLO_RETURN_IF_ERROR(HandleDifference(started.status()));
  if (started.ok()) resimulation_ = *std::move(started);
  RODASOLO_ASSIGN_OR_RETURN(const bool complete, frames_.Read(&entry_));
  if (!complete) return Invalid("is cut short before its start");
  if (!entry_.has_start()) return Invalid("is damaged: it has no start");
  return TakeEntry();
}

absl::StatusOr<Replay::Event> Replay::Next() {
  do {
    const absl::StatusOr<bool> complete = frames_.Read(&entry_);
    if (!complete.ok()) {
      return absl::Status(complete.status().code(),
                          absl::StrCat(complete.status().message(), ", after step ", step()));
    }
    if (!*complete) return Event::kTruncated;
  } while (entry_.kind_case() == v1::RecordingEntry::KIND_NOT_SET);
  RODASOLO_RETURN_IF_ERROR(TakeEntry());
  return EventOf(entry_);
}

absl::Status Replay::TakeEntry() {
  if (!entry_.has_commands() && !HasSameRovers(*scenario_, entry_.state())) {
    return Invalid("is damaged: step ", entry_.steps_done(), " lacks the state of its rovers");
  }
  if (resimulation_ != nullptr)
    RODASOLO_RETURN_IF_ERROR(HandleDifference(resimulation_->Check(entry_)));
  if (!entry_.has_commands()) state_.Swap(entry_.mutable_state());
  if (const v1::RecordedJump* saved = SavedStateOf(entry_))
    soil_name_ = saved->soil().traits().name();
  return absl::OkStatus();
}

absl::Status Replay::HandleDifference(const absl::Status& check) {
  if (check.ok() || strict_) return check;
  difference_ = check;
  resimulation_.reset();
  return absl::OkStatus();
}

}  // namespace rodasolo
