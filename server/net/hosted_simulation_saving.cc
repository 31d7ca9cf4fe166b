// The part of a hosted simulation that takes snapshots and checkpoints, and feeds recordings.
#include <utility>

#include "base/error.h"
#include "net/hosted_simulation.h"

namespace rodasolo {

absl::StatusOr<Snapshot> HostedSimulation::TakeSnapshot(const Call& call) {
  RODASOLO_ASSIGN_OR_RETURN(const Turns::Turn turn, turns_.Take(call));
  absl::StatusOr<Snapshot> snapshot = simulation_->TakeSnapshot();
  if (!snapshot.ok()) RODASOLO_RETURN_IF_ERROR(turns_.WhyClosed());
  return snapshot;
}

absl::StatusOr<Checkpoint> HostedSimulation::TakeCheckpoint(const Call& call) {
  checkpoint_request_.Open();
  const absl::StatusOr<Turns::Turn> turn = turns_.Take(
      {.cancelled = [&] { return call.cancelled() || checkpoint_request_.answered(); }});
  if (auto answer = checkpoint_request_.Close()) return *std::move(answer);
  RODASOLO_RETURN_IF_ERROR(turn.status());
  return MakeCheckpoint();
}

absl::StatusOr<Checkpoint> HostedSimulation::TakeLastCheckpoint(
    const Call& call, std::optional<uint64_t> saved_revision) {
  RODASOLO_ASSIGN_OR_RETURN(const Turns::Turn turn, turns_.TakeEvenIfClosed(call));
  if (simulation_ == nullptr) return turns_.WhyClosed();
  return MakeCheckpoint(saved_revision);
}

absl::StatusOr<Checkpoint> HostedSimulation::MakeCheckpoint(
    std::optional<uint64_t> saved_revision) {
  UpdateInfo();
  Checkpoint checkpoint{.info = info_, .revision = revision_};
  if (saved_revision == checkpoint.revision) return checkpoint;
  RODASOLO_RETURN_IF_ERROR(Guarded([&]() -> absl::Status {
    RODASOLO_ASSIGN_OR_RETURN(checkpoint.snapshot, simulation_->TakeSnapshot());
    return absl::OkStatus();
  }));
  return checkpoint;
}

void HostedSimulation::AnswerCheckpointRequest() {
  checkpoint_request_.AnswerIfOpen([this] { return MakeCheckpoint(); });
}

absl::StatusOr<Snapshot> HostedSimulation::StartRecording(const Call& call, const std::string& id,
                                                          std::shared_ptr<RecordingQueue> queue) {
  RODASOLO_ASSIGN_OR_RETURN(const Turns::Turn turn, turns_.Take(call));
  std::erase_if(recordings_, [](const auto& each) { return each.second->ended(); });
  simulation_->StartRecording(id, std::bind_front(&RecordingQueue::Add, queue));
  recordings_[id] = std::move(queue);
  return simulation_->RecordingStart();
}

absl::Status HostedSimulation::StopRecording(const Call& call, const std::string& id) {
  RODASOLO_ASSIGN_OR_RETURN(const Turns::Turn turn, turns_.Take(call));
  if (simulation_->StopRecording(id)) return absl::OkStatus();
  return absl::NotFoundError(absl::StrCat("no recording with the id \"", id,
                                          "\" is running; use the one that Record gave"));
}

RecordingQueue* HostedSimulation::LaggingRecording() {
  RecordingQueue* lagging = nullptr;
  std::erase_if(recordings_, [&](const auto& each) {
    const auto& [id, queue] = each;
    const absl::StatusOr<bool> behind = queue->IsBehind(metronome_.running());
    if (!behind.ok()) {
      services_.log({LogLevel::kWarning, "recording", info_.simulation(),
                     absl::StrCat(id, " of ", info_.simulation(), ", at step ", simulation_->step(),
                                  ": ", behind.status().message())});
    }
    if (queue->ended()) return true;
    if (behind.value_or(false)) lagging = queue.get();
    return false;
  });
  return lagging;
}

absl::Status HostedSimulation::AwaitRecorders(const Call& call) {
  // A hurried call starts only if none lags, and is too short to add much.
  if (recordings_.empty() || call.hurried) return absl::OkStatus();
  const WallClock::time_point start = WallClock::now();
  while (RecordingQueue* const queue = LaggingRecording()) {
    RODASOLO_RETURN_IF_ERROR(turns_.WhyClosed());
    if (WallClock::now() - start >= kCancelPoll) {
      if (board_.Info().step() != simulation_->step()) Post();
      if (call.cancelled()) return absl::CancelledError("the call was cancelled");
    }
    AnswerCheckpointRequest();
    queue->AwaitReader();
  }
  return absl::OkStatus();
}

}  // namespace rodasolo
