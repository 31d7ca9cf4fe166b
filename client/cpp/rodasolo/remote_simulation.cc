#include <tuple>

#include "io/wire/setup.h"
#include "rodasolo/client.h"
#include "rodasolo/connection.h"

namespace rodasolo {
namespace {

std::vector<v1::RoverCommand> ForEveryRover(const v1::Command& command) {
  std::vector<v1::RoverCommand> commands(1);
  *commands[0].mutable_command() = command;
  return commands;
}

}  // namespace

template <typename Request>
Request RemoteSimulation::NewRequest() const {
  Request request;
  request.set_simulation(id());
  return request;
}

void RemoteSimulation::Take(v1::SimulationState* state) {
  state_.Swap(state);
  info_.set_step(state_.step());
  info_.set_epoch(state_.epoch());
}

absl::Status RemoteSimulation::Step(uint32_t steps, const std::vector<v1::RoverCommand>& commands) {
  auto request = NewRequest<v1::StepRequest>();
  request.set_from_step(state_.step());
  request.set_epoch(state_.epoch());
  request.set_steps(steps);
  request.mutable_commands()->Add(commands.begin(), commands.end());
  request.set_request_id(RandomId(""));
  RecordingErrors& recording_errors = connection_->recording_errors();
  RODASOLO_RETURN_IF_ERROR(recording_errors.Take(id()));
  auto response =
      connection_->Invoke(&Simulations::Step, request, kRetryIfLost, recording_errors.Token(id()));
  if (response.ok()) {
    Take(response->mutable_state());
    return absl::OkStatus();
  }
  absl::Status status =
      absl::IsCancelled(response.status()) ? recording_errors.Take(id()) : absl::OkStatus();
  // An empty SendCommands waits for the simulation's lock, so it returns after the cancelled Step.
  if (!status.ok() && connection_->IsUp())
    std::ignore = SendCommands(std::vector<v1::RoverCommand>());
  status.Update(response.status());
  // Some steps may have completed, so refresh the state, but report the first error.
  if (!absl::IsAborted(status) && connection_->IsUp()) std::ignore = ReadState();
  return status;
}

absl::Status RemoteSimulation::Step(uint32_t steps, const v1::Command& every_rover) {
  return Step(steps, ForEveryRover(every_rover));
}

absl::Status RemoteSimulation::Refresh() {
  RODASOLO_RETURN_IF_ERROR(connection_->recording_errors().Take(id()));
  return ReadState();
}

absl::Status RemoteSimulation::ReadState() {
  RODASOLO_ASSIGN_OR_RETURN(
      auto response,
      connection_->Invoke(&Simulations::GetState, NewRequest<v1::GetStateRequest>(), kRetryIfLost));
  info_ = response.info();
  Take(response.mutable_state());
  return absl::OkStatus();
}

absl::Status RemoteSimulation::SendCommands(const std::vector<v1::RoverCommand>& commands) {
  RODASOLO_RETURN_IF_ERROR(connection_->recording_errors().Take(id()));
  auto request = NewRequest<v1::SendCommandsRequest>();
  request.mutable_commands()->Add(commands.begin(), commands.end());
  return connection_->Invoke(&Simulations::SendCommands, request, kRetryIfLost).status();
}

absl::Status RemoteSimulation::SendCommands(const v1::Command& every_rover) {
  return SendCommands(ForEveryRover(every_rover));
}

absl::Status RemoteSimulation::SetState(const std::vector<v1::RoverChange>& changes) {
  auto request = NewRequest<v1::SetStateRequest>();
  request.mutable_rovers()->Add(changes.begin(), changes.end());
  RODASOLO_ASSIGN_OR_RETURN(auto response,
                            connection_->Invoke(&Simulations::SetState, request, kNoRetry));
  Take(response.mutable_state());
  return absl::OkStatus();
}

absl::Status RemoteSimulation::Reset() {
  RODASOLO_ASSIGN_OR_RETURN(
      auto response,
      connection_->Invoke(&Simulations::Reset, NewRequest<v1::ResetRequest>(), kNoRetry));
  Take(response.mutable_state());
  return absl::OkStatus();
}

absl::Status RemoteSimulation::SetSoil(const v1::Soil& soil) {
  auto request = NewRequest<v1::SetSoilRequest>();
  *request.mutable_soil() = soil;
  return ChangeSoil(request);
}

absl::Status RemoteSimulation::SetSoil(const std::string& text) {
  auto request = NewRequest<v1::SetSoilRequest>();
  request.set_text(text);
  return ChangeSoil(request);
}

absl::Status RemoteSimulation::ChangeSoil(const v1::SetSoilRequest& request) {
  RODASOLO_RETURN_IF_ERROR(connection_->Invoke(&Simulations::SetSoil, request, kNoRetry).status());
  return ReadState();  // For the soil's name.
}

absl::Status RemoteSimulation::SetPacing(const std::optional<v1::Pacing>& pacing) {
  auto request = NewRequest<v1::SetPacingRequest>();
  if (pacing) *request.mutable_pacing() = *pacing;
  RODASOLO_RETURN_IF_ERROR(
      connection_->Invoke(&Simulations::SetPacing, request, kRetryIfLost).status());
  return ReadState();  // The pacer may have advanced the simulation.
}

absl::Status RemoteSimulation::Delete() {
  return connection_
      ->Invoke(&Simulations::DeleteSimulation, NewRequest<v1::DeleteSimulationRequest>(), kNoRetry)
      .status();
}

absl::StatusOr<v1::SnapshotInfo> RemoteSimulation::TakeSnapshot(const std::string& name) const {
  auto request = NewRequest<v1::TakeSnapshotRequest>();
  request.set_name(name);
  RODASOLO_ASSIGN_OR_RETURN(const auto response,
                            connection_->Invoke(&Simulations::TakeSnapshot, request, kNoRetry));
  return response.info();
}

absl::Status RemoteSimulation::Restore(const std::string& snapshot,
                                       const std::optional<v1::RemoteSoil>& solver) {
  auto request = NewRequest<v1::RestoreSnapshotRequest>();
  request.set_snapshot(snapshot);
  if (solver) *request.mutable_solver() = *solver;
  RODASOLO_ASSIGN_OR_RETURN(const auto response,
                            connection_->Invoke(&Simulations::RestoreSnapshot, request, kNoRetry));
  warnings_.assign(response.warnings().begin(), response.warnings().end());
  return ReadState();  // For the soil's name.
}

absl::StatusOr<Recording> RemoteSimulation::Record(const std::filesystem::path& path) const {
  return Recording::Start(connection_, id(), path);
}

absl::StatusOr<Surface> RemoteSimulation::GetTerrain() const {
  RODASOLO_RETURN_IF_ERROR(connection_->Await());
  grpc::ClientContext context;
  connection_->SetDeadline(context);
  const auto reader =
      connection_->stub<Simulations>().GetTerrain(&context, NewRequest<v1::GetTerrainRequest>());
  v1::GetTerrainResponse part;
  reader->Read(&part);
  absl::StatusOr<SurfaceReader> surface =
      SurfaceReader::Begin(part.surface(), "surface", ResourceLimits::Unlimited());
  absl::Status read = surface.status();
  while (reader->Read(&part)) {
    if (read.ok()) read = surface->Add(part.heights());
  }
  RODASOLO_RETURN_IF_ERROR(FromGrpc(reader->Finish()));
  RODASOLO_RETURN_IF_ERROR(read);
  return surface->Finish();
}

absl::Status RemoteSimulation::Watch(const std::function<bool(const v1::WatchResponse&)>& on_state,
                                     double max_rate, const std::stop_token& stop) const {
  RODASOLO_RETURN_IF_ERROR(connection_->Await());
  auto request = NewRequest<v1::WatchRequest>();
  request.set_max_rate(max_rate);
  grpc::ClientContext context;
  const std::stop_callback on_stop(stop, [&context] { context.TryCancel(); });
  const auto reader = connection_->stub<Simulations>().Watch(&context, request);
  bool wanted = true;
  for (v1::WatchResponse response; reader->Read(&response);) {
    wanted = wanted && !stop.stop_requested() && on_state(response);
    if (!wanted) context.TryCancel();
  }
  const grpc::Status status = reader->Finish();
  return wanted && !stop.stop_requested() ? FromGrpc(status) : absl::OkStatus();
}

}  // namespace rodasolo
