#include "net/hosted_simulation.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "io/wire/deformation.h"
#include "io/wire/soil_preset.h"
#include "net/grpc/call_watch.h"
#include "net/soil_key.h"

namespace rodasolo {
namespace {

// A posting costs a good part of a step, so a run of quick steps posts only this often.
constexpr std::chrono::milliseconds kPostEvery{2};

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
      board_([this, rate = simulation->scenario().rate()] {
        const std::optional<double> beats = metronome_.StalledRate();
        return beats ? std::optional(*beats / rate) : std::nullopt;
      }),
      simulation_(std::move(simulation)),
      metronome_([this] {
        if (!Guarded([this] { return Tick(); }).ok()) metronome_.Stop();
      }) {
  info_.set_simulation(id);
  info_.set_name(name);
  info_.set_rate(simulation_->scenario().rate());
  DescribeSoil();
  for (const v1::Rover& rover : simulation_->scenario().rovers()) info_.add_rovers(rover.name());
  LeaseCommandsInForce();
  Post();
}

absl::Status HostedSimulation::Step(Call& call, const v1::StepRequest& request,
                                    v1::StepResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const Turns::Turn turn, turns_.Take(call));
  if (call.hurried && (!IsQuick(StepsAsked(request)) || LaggingRecording())) return WouldWait();
  const bool retry = stored_ && IsRetry(request, stored_->request);
  const bool resume = retry && absl::IsCancelled(stored_->status) && !metronome_.running() &&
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
    reply.status = Guarded([&] { return RunSteps(call, StepsAsked(request), reply.steps_done); });
    if (reply.status.ok()) info_.clear_error();
    reply.after = Post();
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

absl::Status HostedSimulation::CheckMayStep(const v1::StepRequest& request) const {
  if (metronome_.running()) {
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

// The client that gave a command that is restored or handed back may be long gone.
void HostedSimulation::LeaseCommandsInForce() {
  leases_.Clear();
  for (int i = 0; i < info_.rovers_size(); ++i) {
    if (simulation_->FollowsClient(i)) leases_.Grant(i, simulation_->step());
  }
}

absl::Status HostedSimulation::RunSteps(const Call& call, uint32_t steps, uint32_t& done) {
  return WhileWanted(call, simulation_->soil_latency(),
                     [&](const std::stop_token& stop) -> absl::Status {
                       while (done < steps) {
                         const absl::Status status = StepOnce(stop);
                         if (status.ok() && ++done == steps) break;
                         RODASOLO_RETURN_IF_ERROR(turns_.WhyClosed());
                         RODASOLO_RETURN_IF_ERROR(status);
                         if (PostIsDue()) {
                           Post();
                           if (call.cancelled())
                             return absl::CancelledError("the call was cancelled");
                         }
                         if (!call.hurried) AnswerCheckpointRequest();
                         RODASOLO_RETURN_IF_ERROR(AwaitRecorders(call));
                         // One more step after a checkpoint would make a stop that came meanwhile
                         // save again.
                         RODASOLO_RETURN_IF_ERROR(turns_.WhyClosed());
                       }
                       return absl::OkStatus();
                     });
}

absl::Status HostedSimulation::StepOnce(const std::stop_token& stop) {
  const v1::Soil& soil = simulation_->scenario().soil();
  if (soil.has_bekker() || soil.has_hybrid() || soil.remote().has_fallback())
    RODASOLO_RETURN_IF_ERROR(services_.limits.CheckRoomForRuts());
  ++revision_;  // Even a step that fails leaves a trace in a snapshot.
  RODASOLO_RETURN_IF_ERROR(simulation_->Step(stop));
  services_.counts.steps.fetch_add(1, std::memory_order_relaxed);
  return absl::OkStatus();
}

bool HostedSimulation::IsQuick(uint32_t steps) const {
  return simulation_->soil_latency() == SoilLatency::kFast && steps * step_time_ < kQuickCall;
}

absl::Status HostedSimulation::Tick() {
  RODASOLO_ASSIGN_OR_RETURN(const Turns::Turn turn, turns_.Take(Call{}));
  absl::Status status;
  if (!metronome_.TakeBeat()) return status;  // It was paused while this waited its turn.
  do {
    LaggingRecording();  // The clock waits for none, but this gives up those that are hopeless.
    const RoverCommands brakes = leases_.TakeLapsed(
        simulation_->scenario(), info_.pacing().command_timeout(), simulation_->step());
    if (!brakes.empty()) status = simulation_->SetCommands(brakes, CommandKind::kTemporary);
    if (status.ok()) status = Guarded([this] { return StepOnce({}); });
  } while (status.ok() && !PostIsDue() && metronome_.TakeBeat());
  RODASOLO_RETURN_IF_ERROR(turns_.WhyClosed());

  if (!status.ok()) {
    metronome_.Stop();
    info_.mutable_pacing()->set_paused(true);
    info_.set_error(SendableMessage(status));
  }
  Post();
  if (!status.ok()) {
    services_.log({LogLevel::kWarning, "paused", info_.simulation(),
                   absl::StrCat(info_.simulation(), " is paused: ", info_.error())});
  }
  return absl::OkStatus();
}

absl::StatusOr<uint64_t> HostedSimulation::SendCommands(const Call& call,
                                                        const v1::SendCommandsRequest& request) {
  RODASOLO_ASSIGN_OR_RETURN(const Turns::Turn turn, turns_.Take(call));
  RODASOLO_RETURN_IF_ERROR(AwaitRecorders(call));
  if (request.hand_back()) {
    if (!request.commands().empty()) {
      return Invalid("hand_back cannot be given with commands; send them in a call of their own");
    }
    RODASOLO_RETURN_IF_ERROR(simulation_->HandBack());
    ++revision_;
    LeaseCommandsInForce();
  }
  RODASOLO_RETURN_IF_ERROR(TakeCommands(
      request.commands(), request.temporary() ? CommandKind::kTemporary : CommandKind::kStanding));
  return simulation_->step();
}

absl::StatusOr<Posting> HostedSimulation::SetState(const Call& call,
                                                   const v1::SetStateRequest& request) {
  return Change(call, [&] { return simulation_->SetState(request.rovers()); });
}

absl::StatusOr<Posting> HostedSimulation::Reset(const Call& call) {
  return Change(call, [&] { return Rewind(); });
}

absl::Status HostedSimulation::Rewind() {
  RODASOLO_RETURN_IF_ERROR(simulation_->Reset());
  ++revision_;
  leases_.Clear();
  info_.clear_error();
  return absl::OkStatus();
}

absl::StatusOr<Posting> HostedSimulation::SetSoil(const Call& call, const v1::Soil& soil,
                                                  const ResourceLimits& limits) {
  return Change(call, [&] {
    RODASOLO_RETURN_IF_ERROR(simulation_->SetSoil(soil, limits));
    DescribeSoil();
    info_.clear_error();
    return absl::OkStatus();
  });
}

absl::StatusOr<Posting> HostedSimulation::SetPacing(const Call& call,
                                                    const std::optional<v1::Pacing>& pacing) {
  return Change(call, [&] {
    if (pacing && !pacing->paused()) {
      if (!metronome_.running()) leases_.RenewAll();
      metronome_.Start(info_.rate() * pacing->speed());
    } else {
      metronome_.Stop();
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
  RODASOLO_ASSIGN_OR_RETURN(const Posting posting, Change(call, restore));
  *response->mutable_state() = posting->state();
  return absl::OkStatus();
}

absl::Status HostedSimulation::GetDeformation(const Call& call, const v1::DeformationMark& since,
                                              const Sender<v1::GetDeformationResponse>& send) {
  RODASOLO_ASSIGN_OR_RETURN(Turns::Turn turn, turns_.Take(call));
  const uint64_t epoch = simulation_->epoch();
  const uint64_t version = since.epoch() == epoch ? since.version() : 0;
  RODASOLO_ASSIGN_OR_RETURN(Deformation changes, simulation_->ReadDeformation(version));
  turn.reset();  // A slow reader must not hold the simulation.
  changes.whole |= version == 0;
  return Sent(SendDeformation(changes, epoch, send));
}

absl::StatusOr<Posting> HostedSimulation::Change(const Call& call,
                                                 const std::function<absl::Status()>& change) {
  RODASOLO_ASSIGN_OR_RETURN(const Turns::Turn turn, turns_.Take(call));
  step_time_ = kQuickCall;
  RODASOLO_RETURN_IF_ERROR(AwaitRecorders(call));
  const uint64_t epoch = simulation_->epoch();
  absl::Status status = change();
  if (simulation_->epoch() != epoch) ++revision_;
  if (status.ok()) return Post();
  RODASOLO_RETURN_IF_ERROR(turns_.WhyClosed());
  return status;
}

bool HostedSimulation::PostIsDue() const {
  // A solver may hang in any step, and the board must then show the one before.
  return simulation_->scenario().soil().has_remote() || WallClock::now() - posted_at_ >= kPostEvery;
}

void HostedSimulation::UpdateInfo() {
  info_.set_step(simulation_->step());
  info_.set_epoch(simulation_->epoch());
  info_.set_real_time_factor(metronome_.MeasuredRate() / info_.rate());
}

Posting HostedSimulation::Post() {
  UpdateInfo();
  auto posting = std::make_shared<v1::WatchResponse>();
  simulation_->ReadState(posting->mutable_state());
  *posting->mutable_info() = info_;
  board_.Post(posting);
  posted_at_ = WallClock::now();
  return posting;
}

void HostedSimulation::Close(const absl::Status& why) {
  turns_.Close(why);
  simulation_->Cancel();
  const absl::StatusOr<Turns::Turn> turn = turns_.TakeEvenIfClosed(Call{});
  metronome_.Stop();
  board_.Close();
  simulation_->StopRecordings();
  simulation_.reset();
}

}  // namespace rodasolo
