// The part of a hosted simulation that serves StepBatch.
#include "base/error.h"
#include "net/hosted_simulation.h"

namespace rodasolo {

BatchOutcome HostedSimulation::StepInBatch(const Call& call, const BatchOrder& order) {
  const absl::StatusOr<Turns::Turn> turn = turns_.Take(call);
  if (!turn.ok()) return {turn.status()};
  if (absl::Status status = AwaitRecorders(call); !status.ok()) return {std::move(status)};
  const auto moment = [this] { return std::pair(simulation_->epoch(), simulation_->step()); };
  const auto before = moment();
  const bool retry = !order.request_id.empty() && order.request_id == batch_.request_id;
  if (retry && before != batch_.left_at) {
    return {absl::AbortedError("the call is a retry, and the simulation has moved since"),
            batch_.outcome.steps_done};
  }

  BatchOutcome outcome = retry ? batch_.outcome : BatchOutcome{};
  if (!retry || absl::IsCancelled(outcome.status)) {
    outcome.status = Guarded([&]() -> absl::Status {
      if (order.steps > 0) RODASOLO_RETURN_IF_ERROR(CheckMayStep({}));
      if (!retry) RODASOLO_RETURN_IF_ERROR(BeginInBatch(order));
      // The board is up to date, unless a reset has just changed what a hung solver would show.
      if (order.reset && order.steps > 0) PostDraft();
      posted_at_ = WallClock::now();
      RODASOLO_RETURN_IF_ERROR(RunSteps(call, order.steps, outcome.steps_done));
      if (order.steps > 0) info_.clear_error();
      return absl::OkStatus();
    });
  }
  if (moment() != before) PostDraft();
  if (!order.request_id.empty()) {
    batch_.request_id = order.request_id;
    batch_.outcome = outcome;
    batch_.left_at = moment();
  }
  order.readings.Read(order.index, *simulation_);
  return outcome;
}

absl::Status HostedSimulation::BeginInBatch(const BatchOrder& order) {
  RODASOLO_RETURN_IF_ERROR(order.commands.status());
  if (order.reset) {
    const absl::Status status = Rewind();
    RODASOLO_RETURN_IF_ERROR(turns_.WhyClosed());
    RODASOLO_RETURN_IF_ERROR(status);
  }
  return TakeCommands(*order.commands);
}

// A posting costs a good part of a step, and a batch's are seldom read.
void HostedSimulation::PostDraft() {
  BatchMemory::Draft& draft = batch_.drafts[batch_.next_draft];
  UpdateInfo();
  draft.state.Take(*simulation_);
  draft.info = info_;
  board_.PostOnDemand([this, &draft] {
    auto posting = std::make_shared<v1::WatchResponse>();
    draft.state.Finish(scene_, posting->mutable_state());
    *posting->mutable_info() = draft.info;
    return posting;
  });
  batch_.next_draft = 1 - batch_.next_draft;
}

}  // namespace rodasolo
