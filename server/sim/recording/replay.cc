#include "sim/recording/replay.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "io/snapshot/build.h"

namespace rodasolo {
namespace {

bool HasTheRoversOf(const v1::Scenario& scenario, const v1::SimulationState& state) {
  return std::equal(scenario.rovers().begin(), scenario.rovers().end(), state.rovers().begin(),
                    state.rovers().end(), [](const v1::Rover& rover, const v1::RoverState& stored) {
                      return rover.wheels_size() == stored.wheels_size();
                    });
}

// Null for any other kind.
const v1::RecordedJump* JumpOf(const v1::RecordingEntry& entry) {
  if (entry.has_reset()) return &entry.reset();
  if (entry.has_restore()) return &entry.restore();
  return entry.has_set_soil() ? &entry.set_soil() : nullptr;
}

Replay::Event EventOf(const v1::RecordingEntry& entry) {
  using Event = Replay::Event;
  if (entry.has_step()) return entry.step().has_failure() ? Event::kFailedStep : Event::kStep;
  if (entry.has_end()) return Event::kEnd;
  return entry.has_reset() || entry.has_restore() ? Event::kJump : Event::kChange;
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
  maker_ = start.header.build();
  must_agree_ = strict || IsThisBuild(maker_);
  soil_name_ = start.soil.traits().name();
  absl::StatusOr<std::unique_ptr<Resimulation>> rerun = Resimulation::From(std::move(start));
  RODASOLO_RETURN_IF_ERROR(NoteOutcome(rerun.status()));
  if (rerun.ok()) rerun_ = *std::move(rerun);
  RODASOLO_ASSIGN_OR_RETURN(const bool whole, frames_.Read(&entry_));
  if (!whole) return Invalid("is cut short before its start");
  if (!entry_.has_start()) return Invalid("is damaged: it has no start");
  return TakeEntry();
}

absl::StatusOr<Replay::Event> Replay::Next() {
  do {
    const absl::StatusOr<bool> whole = frames_.Read(&entry_);
    if (!whole.ok()) {
      return absl::Status(whole.status().code(),
                          absl::StrCat(whole.status().message(), ", after step ", step()));
    }
    if (!*whole) return Event::kCut;
  } while (entry_.kind_case() == v1::RecordingEntry::KIND_NOT_SET);
  RODASOLO_RETURN_IF_ERROR(TakeEntry());
  return EventOf(entry_);
}

absl::Status Replay::TakeEntry() {
  if (!entry_.has_commands() && !HasTheRoversOf(*scenario_, entry_.state())) {
    return Invalid("is damaged: step ", entry_.steps_done(), " lacks the state of its rovers");
  }
  if (rerun_ != nullptr) RODASOLO_RETURN_IF_ERROR(NoteOutcome(rerun_->Check(entry_)));
  if (!entry_.has_commands()) state_.Swap(entry_.mutable_state());
  if (const v1::RecordedJump* jump = JumpOf(entry_)) soil_name_ = jump->soil().traits().name();
  return absl::OkStatus();
}

absl::Status Replay::NoteOutcome(const absl::Status& check) {
  if (check.ok() || must_agree_) return check;
  difference_ = check;
  rerun_.reset();
  return absl::OkStatus();
}

}  // namespace rodasolo
