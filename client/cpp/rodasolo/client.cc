#include "rodasolo/client.h"

#include <fstream>
#include <sstream>
#include <tuple>

#include "base/error.h"
#include "io/wire/setup.h"
#include "rodasolo/connection.h"

namespace rodasolo {
namespace {

using Simulations = Connection::Simulations;
using Soils = Connection::Soils;
constexpr auto kOnce = Connection::Tries::kOnce;
constexpr auto kUntilAnswered = Connection::Tries::kUntilAnswered;

std::vector<v1::RoverCommand> ForEveryRover(const v1::Command& command) {
  std::vector<v1::RoverCommand> commands(1);
  *commands[0].mutable_command() = command;
  return commands;
}

}  // namespace

template <typename Request>
Request RemoteSimulation::Naming() const {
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
  auto request = Naming<v1::StepRequest>();
  request.set_from_step(state_.step());
  request.set_epoch(state_.epoch());
  request.set_steps(steps);
  request.mutable_commands()->Add(commands.begin(), commands.end());
  request.set_request_id(RandomId(""));
  RecordingAlarms& alarms = connection_->alarms();
  RODASOLO_RETURN_IF_ERROR(alarms.Take(id()));
  auto response = connection_->Ask(&Simulations::Step, request, kUntilAnswered, alarms.Token(id()));
  if (response.ok()) {
    Take(response->mutable_state());
    return absl::OkStatus();
  }
  absl::Status status = absl::IsCancelled(response.status()) ? alarms.Take(id()) : absl::OkStatus();
  // A call that takes its turn and changes nothing ends only after the cancelled one has.
  if (!status.ok() && connection_->IsUp())
    std::ignore = SendCommands(std::vector<v1::RoverCommand>());
  status.Update(response.status());
  // Some steps may stand. The caller wants the first error.
  if (!absl::IsAborted(status) && connection_->IsUp()) std::ignore = ReadState();
  return status;
}

absl::Status RemoteSimulation::Step(uint32_t steps, const v1::Command& every_rover) {
  return Step(steps, ForEveryRover(every_rover));
}

absl::Status RemoteSimulation::Refresh() {
  RODASOLO_RETURN_IF_ERROR(connection_->alarms().Take(id()));
  return ReadState();
}

absl::Status RemoteSimulation::ReadState() {
  RODASOLO_ASSIGN_OR_RETURN(
      auto response,
      connection_->Ask(&Simulations::GetState, Naming<v1::GetStateRequest>(), kUntilAnswered));
  info_ = response.info();
  Take(response.mutable_state());
  return absl::OkStatus();
}

absl::Status RemoteSimulation::SendCommands(const std::vector<v1::RoverCommand>& commands) {
  RODASOLO_RETURN_IF_ERROR(connection_->alarms().Take(id()));
  auto request = Naming<v1::SendCommandsRequest>();
  request.mutable_commands()->Add(commands.begin(), commands.end());
  return connection_->Ask(&Simulations::SendCommands, request, kUntilAnswered).status();
}

absl::Status RemoteSimulation::SendCommands(const v1::Command& every_rover) {
  return SendCommands(ForEveryRover(every_rover));
}

absl::Status RemoteSimulation::SetState(const std::vector<v1::RoverChange>& changes) {
  auto request = Naming<v1::SetStateRequest>();
  request.mutable_rovers()->Add(changes.begin(), changes.end());
  RODASOLO_ASSIGN_OR_RETURN(auto response,
                            connection_->Ask(&Simulations::SetState, request, kOnce));
  Take(response.mutable_state());
  return absl::OkStatus();
}

absl::Status RemoteSimulation::Reset() {
  RODASOLO_ASSIGN_OR_RETURN(
      auto response, connection_->Ask(&Simulations::Reset, Naming<v1::ResetRequest>(), kOnce));
  Take(response.mutable_state());
  return absl::OkStatus();
}

absl::Status RemoteSimulation::SetSoil(const v1::Soil& soil) {
  auto request = Naming<v1::SetSoilRequest>();
  *request.mutable_soil() = soil;
  return ChangeSoil(request);
}

absl::Status RemoteSimulation::SetSoil(const std::string& text) {
  auto request = Naming<v1::SetSoilRequest>();
  request.set_text(text);
  return ChangeSoil(request);
}

absl::Status RemoteSimulation::ChangeSoil(const v1::SetSoilRequest& request) {
  RODASOLO_RETURN_IF_ERROR(connection_->Ask(&Simulations::SetSoil, request, kOnce).status());
  return ReadState();  // For the soil's name.
}

absl::Status RemoteSimulation::SetPacing(const std::optional<v1::Pacing>& pacing) {
  auto request = Naming<v1::SetPacingRequest>();
  if (pacing) *request.mutable_pacing() = *pacing;
  RODASOLO_RETURN_IF_ERROR(
      connection_->Ask(&Simulations::SetPacing, request, kUntilAnswered).status());
  return ReadState();  // So that Step can go on from where the clock stopped.
}

absl::Status RemoteSimulation::Delete() {
  return connection_
      ->Ask(&Simulations::DeleteSimulation, Naming<v1::DeleteSimulationRequest>(), kOnce)
      .status();
}

absl::StatusOr<Surface> RemoteSimulation::GetTerrain() const {
  RODASOLO_RETURN_IF_ERROR(connection_->Await());
  grpc::ClientContext context;
  connection_->Limit(context);
  const auto reader =
      connection_->stub<Simulations>().GetTerrain(&context, Naming<v1::GetTerrainRequest>());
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
  auto request = Naming<v1::WatchRequest>();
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

absl::StatusOr<Client> Client::Connect(const std::string& address, const ClientSettings& settings) {
  const absl::StatusOr<Address> parsed = ParseAddress(address);
  RODASOLO_RETURN_IF_ERROR(Prefixed(parsed.status(), "the server's address "));
  if (!(settings.connect_timeout > 0) || !(settings.timeout.value_or(1) > 0)) {
    return Invalid("connect_timeout and timeout must be above 0 (seconds)");
  }
  RODASOLO_ASSIGN_OR_RETURN(const Security security, settings.security
                                                         ? Security::Load(*settings.security)
                                                         : Security::FromEnvironment());
  auto connection = std::make_shared<Connection>(*parsed, settings, security);
  RODASOLO_RETURN_IF_ERROR(connection->Await());
  return Client(std::move(connection));
}

absl::StatusOr<RemoteSimulation> Client::Create(const v1::CreateSimulationRequest& request) const {
  RODASOLO_ASSIGN_OR_RETURN(auto response,
                            connection_->Ask(&Simulations::CreateSimulation, request, kOnce));
  RemoteSimulation simulation(connection_);
  simulation.info_ = response.info();
  simulation.state_ = response.state();
  simulation.scenario_ = response.scenario();
  simulation.warnings_.assign(response.warnings().begin(), response.warnings().end());
  return simulation;
}

absl::StatusOr<RemoteSimulation> Client::Create(const v1::Scenario& scenario) const {
  v1::CreateSimulationRequest request;
  *request.mutable_scenario()->mutable_scenario() = scenario;
  return Create(request);
}

absl::StatusOr<RemoteSimulation> Client::CreateFromText(const std::string& yaml_or_json) const {
  v1::CreateSimulationRequest request;
  request.mutable_scenario()->set_text(yaml_or_json);
  return Create(request);
}

absl::StatusOr<RemoteSimulation> Client::CreateFromFile(const std::filesystem::path& path) const {
  const std::ifstream file(path, std::ios::binary);
  if (std::error_code error; !file || std::filesystem::is_directory(path, error)) {
    return absl::NotFoundError("cannot read the scenario file " + path.string());
  }
  std::ostringstream text;
  text << file.rdbuf();
  v1::CreateSimulationRequest request;
  request.mutable_scenario()->set_text(text.str());
  request.mutable_scenario()->set_path(std::filesystem::absolute(path).string());
  return Create(request);
}

absl::StatusOr<RemoteSimulation> Client::Attach(const std::string& id) const {
  RemoteSimulation simulation(connection_);
  simulation.info_.set_simulation(id);
  RODASOLO_RETURN_IF_ERROR(simulation.Refresh());
  return simulation;
}

absl::StatusOr<std::vector<v1::SimulationInfo>> Client::List() const {
  RODASOLO_ASSIGN_OR_RETURN(const auto response,
                            connection_->Ask(&Simulations::ListSimulations,
                                             v1::ListSimulationsRequest(), kUntilAnswered));
  return std::vector(response.simulations().begin(), response.simulations().end());
}

absl::StatusOr<v1::OpenBodyResponse> Client::OpenBody(const v1::OpenBodyRequest& request) const {
  return connection_->Ask(&Soils::OpenBody, request, kOnce);
}

absl::StatusOr<v1::QueryWheelContactResponse> Client::QueryWheelContact(
    const v1::QueryWheelContactRequest& request) const {
  return connection_->Ask(&Soils::QueryWheelContact, request, kOnce);
}

absl::StatusOr<v1::QueryChassisForcesResponse> Client::QueryChassisForces(
    const v1::QueryChassisForcesRequest& request) const {
  return connection_->Ask(&Soils::QueryChassisForces, request, kOnce);
}

absl::Status Client::TearDown(const std::string& simulation) const {
  v1::TearDownRequest request;
  request.set_simulation(simulation);
  return connection_->Ask(&Soils::TearDown, request, kOnce).status();
}

}  // namespace rodasolo
