#include "service/simulation/hosted_simulation.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "io/scenario/presets.h"
#include "io/wire/deformation.h"
#include "service/call/cancellation.h"

namespace rodasolo {
namespace {

// Publishing costs much of a step, so a run of quick steps publishes only this often.
constexpr std::chrono::milliseconds kPublishInterval{2};

// It names the soils that keep no ruts in this process, so that a new soil is checked by default.
bool MayKeepRuts(const v1::Soil& soil) {
  if (soil.has_remote()) return soil.remote().has_fallback();
  return !soil.has_rigid() && !soil.has_prototype();
}

uint32_t StepsAsked(const v1::StepRequest& request) {
  return request.has_steps() ? request.steps() : 1;
}

bool IsRetry(const v1::StepRequest& request, const v1::StepRequest& earlier) {
  return !request.request_id().empty() && request.request_id() == earlier.request_id() &&
         request.from_step() == earlier.from_step() && request.epoch() == earlier.epoch() &&
         StepsAsked(request) == StepsAsked(earlier);
}

}  // namespace

HostedSimulation::HostedSimulation(std::unique_ptr<Simulation> simulation, const std::string& id,
                                   const std::string& name, const HostServices& services,
                                   SnapshotUser snapshot_user)
    : surface_(simulation->surface()),
      scene_(simulation->MakeScene()),
      services_(services),
      snapshot_user_(std::move(snapshot_user)),
      first_step_(simulation->step()),
      publisher_([this, rate = simulation->scenario().rate()] {
        const std::optional<double> steps = pacer_.StalledRate();
        return steps ? std::optional(*steps / rate) : std::nullopt;
      }),
      simulation_(std::move(simulation)),
      pacer_([this] {
        if (!CatchExceptions([this] { return RunPacedSteps(); }).ok()) pacer_.Stop();
      }) {
  info_.set_simulation(id);
  info_.set_name(name);
  info_.set_rate(simulation_->scenario().rate());
  DescribeSoil();
  for (const v1::Rover& rover : simulation_->scenario().rovers()) info_.add_rovers(rover.name());
  LeaseCommandsInForce();
  Publish();
}

absl::Status HostedSimulation::Step(Call& call, const v1::StepRequest& request,
                                    v1::StepResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const FifoLock::Guard guard, lock_.Acquire(call));
  const bool quick = simulation_->soil_latency() == SoilLatency::kFast &&
                     StepsAsked(request) * step_time_ < kMaxInlineTime;
  if (call.non_blocking && (!quick || LaggingRecording())) return WouldBlock();
  const bool retry = stored_ && IsRetry(request, stored_->request);
  const bool resume = retry && absl::IsCancelled(stored_->status) && !pacer_.running() &&
                      stored_->after->info().epoch() == simulation_->epoch() &&
                      stored_->after->info().step() == simulation_->step();
  StoredStep reply = retry ? *stored_ : StoredStep{request};
  if (!retry) {
    RODASOLO_RETURN_IF_ERROR(CheckMayStep(request));
    RODASOLO_RETURN_IF_ERROR(AwaitRecorders(call));
    RODASOLO_RETURN_IF_ERROR(TakeCommands(request.commands()));
  }
  if (!retry || resume) {
    const WallClock::time_point start = WallClock::now();
    reply.status =
        CatchExceptions([&] { return RunSteps(call, StepsAsked(request), reply.steps_done); });
    if (reply.status.ok()) info_.clear_error();
    reply.after = Publish();
    step_time_ = SecondsSince(start) / std::max(reply.steps_done, 1U);
    if (reply.steps_done > 0) stored_ = reply;
  } else if (absl::IsCancelled(reply.status)) {
    reply.status = absl::AbortedError("the call was cut short, and the simulation has moved since");
  }

  call.steps_done = reply.steps_done;
  if (!reply.status.ok()) {
    return {reply.status.code(), absl::StrCat(reply.status.message(), " (", reply.steps_done,
                                              " of ", StepsAsked(request), " steps done)")};
  }
  *response->mutable_state() = reply.after->state();
  return absl::OkStatus();
}

BatchOutcome HostedSimulation::StepInBatch(const Call& call, const BatchStep& batch) {
  const absl::StatusOr<FifoLock::Guard> guard = lock_.Acquire(call);
  if (!guard.ok()) return {guard.status()};
  if (absl::Status status = AwaitRecorders(call); !status.ok()) return {std::move(status)};
  const auto moment = [this] { return std::pair(simulation_->epoch(), simulation_->step()); };
  const auto before = moment();
  const bool retry = !batch.request_id.empty() && batch.request_id == stored_batch_.request_id;
  if (retry && before != stored_batch_.left_at) {
    return {absl::AbortedError("the call is a retry, and the simulation has moved since"),
            stored_batch_.outcome.steps_done};
  }

  BatchOutcome outcome = retry ? stored_batch_.outcome : BatchOutcome{};
  if (!retry || absl::IsCancelled(outcome.status)) {
    outcome.status = CatchExceptions([&]() -> absl::Status {
      if (batch.steps > 0) RODASOLO_RETURN_IF_ERROR(CheckMayStep({}));
      if (!retry) RODASOLO_RETURN_IF_ERROR(BeginInBatch(batch));
      // The published state is current, unless a reset just changed it and the solver then hangs.
      if (batch.reset && batch.steps > 0) PublishLazily();
      published_at_ = WallClock::now();
      RODASOLO_RETURN_IF_ERROR(RunSteps(call, batch.steps, outcome.steps_done));
      if (batch.steps > 0) info_.clear_error();
      return absl::OkStatus();
    });
  }
  if (moment() != before) PublishLazily();
  if (!batch.request_id.empty()) stored_batch_ = {batch.request_id, outcome, moment()};
  batch.readings.Read(batch.index, *simulation_);
  return outcome;
}

absl::Status HostedSimulation::BeginInBatch(const BatchStep& batch) {
  RODASOLO_RETURN_IF_ERROR(batch.commands.status());
  if (batch.reset) {
    const absl::Status status = Rewind();
    RODASOLO_RETURN_IF_ERROR(lock_.CheckOpen());
    RODASOLO_RETURN_IF_ERROR(status);
  }
  return TakeCommands(*batch.commands);
}

absl::Status HostedSimulation::CheckMayStep(const v1::StepRequest& request) const {
  if (pacer_.running()) {
    return absl::FailedPreconditionError(
        "the wall clock is running this simulation; pause it with SetPacing before you call Step");
  }
  if (request.has_epoch() && request.epoch() != simulation_->epoch()) {
    return absl::AbortedError(absl::StrCat("the simulation is in epoch ", simulation_->epoch(),
                                           ", not ", request.epoch(),
                                           ": it was reset or changed; read its state again"));
  }
  if (request.has_from_step() && request.from_step() != simulation_->step()) {
    return absl::AbortedError(absl::StrCat("the simulation is at step ", simulation_->step(),
                                           ", not ", request.from_step(),
                                           ": another call moved it; read its state again"));
  }
  return absl::OkStatus();
}

absl::Status HostedSimulation::TakeCommands(const RoverCommands& commands, CommandKind kind) {
  if (commands.empty()) return absl::OkStatus();
  RODASOLO_RETURN_IF_ERROR(simulation_->SetCommands(commands, kind));
  ++revision_;
  leases_.Grant(simulation_->scenario(), commands, simulation_->step());
  return absl::OkStatus();
}

void HostedSimulation::DescribeSoil() {
  info_.set_soil(simulation_->SoilName());
  const v1::Soil& soil = simulation_->scenario().soil();
  info_.set_soil_preset(PresetNameOf(soil));
  solver_allowance_ = soil.has_remote() ? SolverAllowance(soil.remote()) : 0;
}

// The client that sent a restored or handed-back command may be long gone, so it needs a lease.
void HostedSimulation::LeaseCommandsInForce() {
  leases_.Clear();
  for (int i = 0; i < info_.rovers_size(); ++i) {
    if (simulation_->FollowsClient(i)) leases_.Grant(i, simulation_->step());
  }
}

absl::Status HostedSimulation::RunSteps(const Call& call, uint32_t steps, uint32_t& done) {
  const auto run = [&](const std::stop_token& stop) -> absl::Status {
    while (done < steps) {
      const absl::Status status = StepOnce(stop);
      if (status.ok() && ++done == steps) break;
      RODASOLO_RETURN_IF_ERROR(lock_.CheckOpen());
      RODASOLO_RETURN_IF_ERROR(status);
      if (PublishIsDue()) {
        Publish();
        if (call.cancelled()) return CallCancelled();
      }
      if (!call.non_blocking) checkpointer_.AnswerRequest();
      RODASOLO_RETURN_IF_ERROR(AwaitRecorders(call));
      // If a stop came during a checkpoint, one more step would force a second save.
      RODASOLO_RETURN_IF_ERROR(lock_.CheckOpen());
    }
    return absl::OkStatus();
  };
  return WithCancellation(call, simulation_->soil_latency(), run);
}

absl::Status HostedSimulation::StepOnce(const std::stop_token& stop) {
  if (MayKeepRuts(simulation_->scenario().soil()))
    RODASOLO_RETURN_IF_ERROR(services_.limits.CheckRoomForRuts());
  ++revision_;  // Even a failed step changes what a snapshot holds.
  RODASOLO_RETURN_IF_ERROR(simulation_->Step(stop));
  services_.counts.steps.fetch_add(1, std::memory_order_relaxed);
  return absl::OkStatus();
}

absl::Status HostedSimulation::RunPacedSteps() {
  RODASOLO_ASSIGN_OR_RETURN(const FifoLock::Guard guard, lock_.Acquire(Call{}));
  absl::Status status;
  if (!pacer_.TakeDueStep()) return status;  // It was paused while waiting for the lock.
  do {
    LaggingRecording();  // The pacer never waits; this drops readers too far behind.
    const RoverCommands brakes = leases_.TakeLapsed(
        simulation_->scenario(), info_.pacing().command_timeout(), simulation_->step());
    if (!brakes.empty()) status = simulation_->SetCommands(brakes, CommandKind::kTemporary);
    if (status.ok()) status = CatchExceptions([this] { return StepOnce({}); });
  } while (status.ok() && !PublishIsDue() && pacer_.TakeDueStep());
  RODASOLO_RETURN_IF_ERROR(lock_.CheckOpen());

  if (!status.ok()) {
    pacer_.Stop();
    info_.mutable_pacing()->set_paused(true);
    info_.set_error(SendableMessage(status));
  }
  Publish();
  if (!status.ok()) {
    services_.log({LogLevel::kWarning, "paused", info_.simulation(),
                   absl::StrCat(info_.simulation(), " is paused: ", info_.error())});
  }
  return absl::OkStatus();
}

absl::StatusOr<uint64_t> HostedSimulation::SendCommands(const Call& call,
                                                        const v1::SendCommandsRequest& request) {
  RODASOLO_ASSIGN_OR_RETURN(const FifoLock::Guard guard, lock_.Acquire(call));
  RODASOLO_RETURN_IF_ERROR(AwaitRecorders(call));
  if (request.hand_back()) {
    if (!request.commands().empty()) {
      return InvalidField("hand_back",
                          " cannot be given with commands; send them in a call of their own");
    }
    RODASOLO_RETURN_IF_ERROR(simulation_->HandBack());
    ++revision_;
    LeaseCommandsInForce();
  }
  RODASOLO_RETURN_IF_ERROR(TakeCommands(
      request.commands(), request.temporary() ? CommandKind::kTemporary : CommandKind::kStanding));
  return simulation_->step();
}

absl::StatusOr<PublishedState> HostedSimulation::SetState(const Call& call,
                                                          const v1::SetStateRequest& request) {
  return Change(call, [&] { return simulation_->SetState(request.rovers()); });
}

absl::StatusOr<PublishedState> HostedSimulation::Reset(const Call& call) {
  return Change(call, [&] { return Rewind(); });
}

absl::Status HostedSimulation::Rewind() {
  RODASOLO_RETURN_IF_ERROR(simulation_->Reset());
  ++revision_;
  leases_.Clear();
  info_.clear_error();
  return absl::OkStatus();
}

absl::StatusOr<PublishedState> HostedSimulation::SetSoil(const Call& call, const v1::Soil& soil,
                                                         const ResourceLimits& limits) {
  return Change(call, [&] {
    RODASOLO_RETURN_IF_ERROR(simulation_->SetSoil(soil, limits));
    DescribeSoil();
    info_.clear_error();
    return absl::OkStatus();
  });
}

absl::StatusOr<PublishedState> HostedSimulation::SetPacing(
    const Call& call, const std::optional<v1::Pacing>& pacing) {
  return Change(call, [&] {
    if (pacing && !pacing->paused()) {
      if (!pacer_.running()) leases_.RenewAll();
      pacer_.Start(info_.rate() * pacing->speed());
    } else {
      pacer_.Stop();
    }
    if (!pacing || !pacing->paused()) info_.clear_error();
    info_.clear_pacing();
    if (pacing) *info_.mutable_pacing() = *pacing;
    return absl::OkStatus();
  });
}

absl::Status HostedSimulation::Restore(const Call& call, const Snapshot& snapshot,
                                       const ResourceLimits& limits, const v1::RemoteSoil* solver,
                                       v1::RestoreSnapshotResponse* response) {
  const auto restore = [&]() -> absl::Status {
    RODASOLO_ASSIGN_OR_RETURN(const auto warnings, simulation_->Restore(snapshot, limits, solver));
    for (const std::string& warning : warnings) response->add_warnings(warning);
    LeaseCommandsInForce();
    DescribeSoil();
    info_.clear_error();
    return absl::OkStatus();
  };
  RODASOLO_ASSIGN_OR_RETURN(const PublishedState published, Change(call, restore));
  *response->mutable_state() = published->state();
  return absl::OkStatus();
}

absl::StatusOr<Snapshot> HostedSimulation::TakeSnapshot(const Call& call) {
  RODASOLO_ASSIGN_OR_RETURN(const FifoLock::Guard guard, lock_.Acquire(call));
  absl::StatusOr<Snapshot> snapshot = simulation_->TakeSnapshot();
  if (!snapshot.ok()) RODASOLO_RETURN_IF_ERROR(lock_.CheckOpen());
  return snapshot;
}

absl::StatusOr<Checkpoint> HostedSimulation::MakeCheckpoint(
    std::optional<uint64_t> saved_revision) {
  if (simulation_ == nullptr) return lock_.CheckOpen();
  UpdateInfo();
  Checkpoint checkpoint{.info = info_, .revision = revision_};
  if (saved_revision == checkpoint.revision) return checkpoint;
  RODASOLO_ASSIGN_OR_RETURN(checkpoint.snapshot,
                            CatchExceptions([this] { return simulation_->TakeSnapshot(); }));
  return checkpoint;
}

absl::StatusOr<Snapshot> HostedSimulation::StartRecording(const Call& call, const std::string& id,
                                                          std::shared_ptr<RecordingQueue> queue) {
  RODASOLO_ASSIGN_OR_RETURN(const FifoLock::Guard guard, lock_.Acquire(call));
  simulation_->StartRecording(id, std::bind_front(&RecordingQueue::Add, queue));
  recordings_.Add(id, std::move(queue));
  return simulation_->RecordingStart();
}

absl::Status HostedSimulation::StopRecording(const Call& call, const std::string& id) {
  RODASOLO_ASSIGN_OR_RETURN(const FifoLock::Guard guard, lock_.Acquire(call));
  if (simulation_->StopRecording(id)) return absl::OkStatus();
  return absl::NotFoundError(absl::StrCat("no recording with the id \"", id,
                                          "\" is running; use the one that Record gave"));
}

RecordingQueue* HostedSimulation::LaggingRecording() {
  return recordings_.FindLagging(
      pacer_.running(), [&](const std::string& id, const absl::Status& why) {
        services_.log({LogLevel::kWarning, "recording", info_.simulation(),
                       absl::StrCat(id, " of ", info_.simulation(), ", at step ",
                                    simulation_->step(), ": ", why.message())});
      });
}

absl::Status HostedSimulation::AwaitRecorders(const Call& call) {
  // A non-blocking call starts only if no reader lags, and is too short to add much.
  if (recordings_.empty() || call.non_blocking) return absl::OkStatus();
  const WallClock::time_point start = WallClock::now();
  while (RecordingQueue* const queue = LaggingRecording()) {
    RODASOLO_RETURN_IF_ERROR(lock_.CheckOpen());
    if (WallClock::now() - start >= kCancelPoll) {
      if (publisher_.Info().step() != simulation_->step()) Publish();
      if (call.cancelled()) return CallCancelled();
    }
    checkpointer_.AnswerRequest();
    queue->AwaitReader();
  }
  return absl::OkStatus();
}

absl::Status HostedSimulation::GetDeformation(const Call& call, const v1::DeformationMark& since,
                                              const Sender<v1::GetDeformationResponse>& send) {
  RODASOLO_ASSIGN_OR_RETURN(FifoLock::Guard guard, lock_.Acquire(call));
  const uint64_t epoch = simulation_->epoch();
  const uint64_t version = since.epoch() == epoch ? since.version() : 0;
  RODASOLO_ASSIGN_OR_RETURN(Deformation changes, simulation_->ReadDeformation(version));
  guard.reset();  // A slow reader must not hold the simulation.
  changes.whole |= version == 0;
  return Sent(SendDeformation(changes, epoch, send));
}

absl::StatusOr<PublishedState> HostedSimulation::Change(
    const Call& call, const std::function<absl::Status()>& change) {
  RODASOLO_ASSIGN_OR_RETURN(const FifoLock::Guard guard, lock_.Acquire(call));
  step_time_ = kMaxInlineTime;
  RODASOLO_RETURN_IF_ERROR(AwaitRecorders(call));
  const uint64_t epoch = simulation_->epoch();
  absl::Status status = change();
  if (simulation_->epoch() != epoch) ++revision_;
  if (status.ok()) return Publish();
  RODASOLO_RETURN_IF_ERROR(lock_.CheckOpen());
  return status;
}

bool HostedSimulation::PublishIsDue() const {
  // A remote solver may hang in any step, and readers must then see the previous step.
  return simulation_->scenario().soil().has_remote() ||
         WallClock::now() - published_at_ >= kPublishInterval;
}

void HostedSimulation::UpdateInfo() {
  info_.set_step(simulation_->step());
  info_.set_epoch(simulation_->epoch());
  info_.set_real_time_factor(pacer_.MeasuredRate() / info_.rate());
}

PublishedState HostedSimulation::Publish() {
  UpdateInfo();
  auto published = std::make_shared<v1::WatchResponse>();
  simulation_->ReadState(published->mutable_state());
  *published->mutable_info() = info_;
  publisher_.Publish(published);
  published_at_ = WallClock::now();
  return published;
}

void HostedSimulation::PublishLazily() {
  UpdateInfo();
  lazy_publisher_.Publish(*simulation_, scene_, info_, publisher_);
}

void HostedSimulation::Close(const absl::Status& why) {
  lock_.Close(why);
  simulation_->Cancel();
  const absl::StatusOr<FifoLock::Guard> guard = lock_.AcquireEvenIfClosed(Call{});
  pacer_.Stop();
  publisher_.Close();
  simulation_->StopRecordings();
  simulation_.reset();
}

}  // namespace rodasolo
