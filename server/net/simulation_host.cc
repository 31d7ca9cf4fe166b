#include "net/simulation_host.h"

#include <utility>

#include "base/error.h"
#include "io/wire/rules.h"
#include "io/wire/setup.h"
#include "io/yaml/yaml.h"
#include "net/client_access.h"
#include "net/soil_key.h"

namespace rodasolo {
namespace {

absl::Status NoSuchSimulation(const std::string& id) {
  return absl::NotFoundError(
      absl::StrCat("no simulation has the id \"", id,
                   "\"; use the one that CreateSimulation gave (ListSimulations shows those that "
                   "exist)"));
}

template <typename Request>
absl::StatusOr<std::optional<v1::Pacing>> PacingOf(const Request& request) {
  if (!request.has_pacing()) return std::optional<v1::Pacing>();
  v1::Pacing pacing = request.pacing();
  RODASOLO_RETURN_IF_ERROR(CheckRules(pacing, "pacing"));
  FillDefaults(pacing);
  return std::optional(std::move(pacing));
}

template <typename Response>
absl::Status ReplyWithState(const absl::StatusOr<Posting>& posting, Response* response) {
  if (posting.ok()) *response->mutable_state() = (*posting)->state();
  return posting.status();
}

}  // namespace

SimulationHost::SimulationHost(const HostServices& services)
    : services_(services), snapshots_(services, open_), simulations_(NoSuchSimulation) {}

absl::StatusOr<std::unique_ptr<Simulation>> SimulationHost::Build(
    const Call& call, const v1::CreateSimulationRequest& request, const Arrival& arrival) {
  const std::string& id = arrival.id;
  absl::StatusOr<std::unique_ptr<Simulation>> built;
  if (request.snapshot().empty()) {
    if (request.has_solver()) {
      return Invalid("solver is for a snapshot; a scenario names its own, under soil.remote");
    }
    const auto create = [&](const v1::ScenarioSource& source,
                            const ResourceLimits& limits) -> absl::Status {
      RODASOLO_ASSIGN_OR_RETURN(LoadedScenario scenario, LoadScenario(source, limits));
      built = Simulation::Create(std::move(scenario), services_.soils, id, limits);
      return built.status();
    };
    RODASOLO_RETURN_IF_ERROR(services_.access.WithScenario(call, request.scenario(), create));
    return built;
  }
  if (request.scenario().source_case() != v1::ScenarioSource::SOURCE_NOT_SET ||
      !request.scenario().upload().empty()) {
    return Invalid("the request has both a scenario and a snapshot; give one");
  }
  RODASOLO_ASSIGN_OR_RETURN(const auto snapshot,
                            snapshots_.Use(request.snapshot(), arrival.snapshot_user));
  RODASOLO_RETURN_IF_ERROR(services_.access.Confine(call, "", [&](const ResourceLimits& limits) {
    built = Simulation::Resume(*snapshot, services_.soils, id, limits,
                               request.has_solver() ? &request.solver() : nullptr);
    return built.status();
  }));
  return built;
}

absl::Status SimulationHost::CreateSimulation(Call& call,
                                              const v1::CreateSimulationRequest& request,
                                              v1::CreateSimulationResponse* response) {
  Arrival arrival{.id = RandomId("sim-"), .note = {.name = request.name()}};
  RODASOLO_RETURN_IF_ERROR(CheckLabel(request.name()));
  RODASOLO_ASSIGN_OR_RETURN(arrival.note.pacing, PacingOf(request));
  absl::StatusOr<Quota::Share> place = services_.limits.AdmitSimulation();
  if (!place.ok()) return WithAdvice(place.status(), services_.unused_simulations());
  arrival.place = *std::move(place);
  RODASOLO_ASSIGN_OR_RETURN(arrival.simulation, Build(call, request, arrival));
  // No one would know its id.
  if (call.cancelled()) return absl::CancelledError("the call was cancelled");
  *response->mutable_scenario() = arrival.simulation->scenario();
  for (const std::string& warning : arrival.simulation->warnings()) response->add_warnings(warning);

  RODASOLO_ASSIGN_OR_RETURN(const Posting start, Adopt(std::move(arrival)));
  *response->mutable_info() = start->info();
  *response->mutable_state() = start->state();
  return absl::OkStatus();
}

absl::Status SimulationHost::CheckLabel(const std::string& name) {
  constexpr size_t kLongest = 1000;  // Bytes; every list and every state repeats it.
  if (name.size() <= kLongest) return absl::OkStatus();
  return Invalid("name has ", name.size(), " bytes; it must have at most ", kLongest);
}

absl::Status SimulationHost::ListSimulations(Call& /*call*/,
                                             const v1::ListSimulationsRequest& /*request*/,
                                             v1::ListSimulationsResponse* response) {
  if (!open_) return Starting();
  RODASOLO_ASSIGN_OR_RETURN(const auto all, simulations_.List());
  for (const auto& [id, hosted] : all) *response->add_simulations() = hosted->board().Info();
  return absl::OkStatus();
}

absl::Status SimulationHost::Step(Call& call, const v1::StepRequest& request,
                                  v1::StepResponse* response) {
  call.steps_done = 0;
  // The commands are the simulation's to check.
  if (request.has_steps() && request.steps() == 0) {
    return Invalid("steps is 0; it must be at least 1 (GetState reads without stepping)");
  }
  RODASOLO_RETURN_IF_ERROR(services_.limits.CheckSteps(request.steps()));
  RODASOLO_ASSIGN_OR_RETURN(const Hosted hosted, Find(request.simulation()));
  return hosted->Step(call, request, response);
}

absl::Status SimulationHost::GetState(Call& /*call*/, const v1::GetStateRequest& request,
                                      v1::GetStateResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const Hosted hosted, Find(request.simulation()));
  const Posting latest = hosted->board().Latest();
  *response->mutable_info() = latest->info();
  return ReplyWithState(latest, response);
}

absl::Status SimulationHost::SetState(Call& call, const v1::SetStateRequest& request,
                                      v1::SetStateResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const Hosted hosted, Find(request.simulation()));
  return ReplyWithState(hosted->SetState(call, request), response);
}

absl::Status SimulationHost::Reset(Call& call, const v1::ResetRequest& request,
                                   v1::ResetResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const Hosted hosted, Find(request.simulation()));
  return ReplyWithState(hosted->Reset(call), response);
}

absl::Status SimulationHost::SetSoil(Call& call, const v1::SetSoilRequest& request,
                                     v1::SetSoilResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const Hosted hosted, Find(request.simulation()));
  if (request.source_case() == v1::SetSoilRequest::SOURCE_NOT_SET) {
    return Invalid("the request has no soil; give `soil` or `text`");
  }
  RODASOLO_RETURN_IF_ERROR(services_.limits.CheckMemory());
  return services_.access.Confine(
      call, request.upload(), [&](const ResourceLimits& limits) -> absl::Status {
        v1::Soil soil = request.soil();
        MakePathsAbsolute("", soil, limits);
        if (request.has_text()) {
          v1::ScenarioSource source;
          source.set_text(request.text());
          RODASOLO_ASSIGN_OR_RETURN(soil, SoilOf(LoadScenario(source, limits)));
        }
        return ReplyWithState(hosted->SetSoil(call, soil, limits), response);
      });
}

absl::Status SimulationHost::SendCommands(Call& call, const v1::SendCommandsRequest& request,
                                          v1::SendCommandsResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const Hosted hosted, Find(request.simulation()));
  RODASOLO_ASSIGN_OR_RETURN(const uint64_t step, hosted->SendCommands(call, request));
  response->set_step(step);
  return absl::OkStatus();
}

absl::Status SimulationHost::SetPacing(Call& call, const v1::SetPacingRequest& request,
                                       v1::SetPacingResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const Hosted hosted, Find(request.simulation()));
  RODASOLO_ASSIGN_OR_RETURN(const std::optional<v1::Pacing> pacing, PacingOf(request));
  RODASOLO_ASSIGN_OR_RETURN(const Posting posting, hosted->SetPacing(call, pacing));
  *response->mutable_info() = posting->info();
  return absl::OkStatus();
}

absl::Status SimulationHost::Watch(Call& call, const v1::WatchRequest& request,
                                   const Sender<v1::WatchResponse>& send) {
  RODASOLO_ASSIGN_OR_RETURN(const Hosted hosted, Find(request.simulation()));
  RODASOLO_RETURN_IF_ERROR(CheckRules(request));
  v1::WatchRequest filled = request;
  FillDefaults(filled);
  RODASOLO_ASSIGN_OR_RETURN(const Quota::Share place, services_.limits.AdmitWatcher());
  hosted->board().Watch(call, filled.max_rate(), send);
  return simulations_.closed() ? ShuttingDown() : absl::OkStatus();
}

absl::Status SimulationHost::GetTerrain(Call& /*call*/, const v1::GetTerrainRequest& request,
                                        const Sender<v1::GetTerrainResponse>& send) {
  RODASOLO_ASSIGN_OR_RETURN(const Hosted hosted, Find(request.simulation()));
  v1::GetTerrainResponse part;
  ToProto(hosted->surface(), part.mutable_surface());
  const auto send_part = [&] { return send(part); };
  return Sent(send_part() && SendHeights(hosted->surface(), part.mutable_heights(), send_part));
}

absl::Status SimulationHost::GetScene(Call& /*call*/, const v1::GetSceneRequest& request,
                                      const Sender<v1::GetSceneResponse>& send) {
  RODASOLO_ASSIGN_OR_RETURN(const Hosted hosted, Find(request.simulation()));
  return Sent(hosted->scene().Send(send));
}

absl::Status SimulationHost::GetDeformation(Call& call, const v1::GetDeformationRequest& request,
                                            const Sender<v1::GetDeformationResponse>& send) {
  RODASOLO_ASSIGN_OR_RETURN(const Hosted hosted, Find(request.simulation()));
  return hosted->GetDeformation(call, request.since(), send);
}

absl::Status SimulationHost::UploadFiles(Call& call,
                                         const Receiver<v1::UploadFilesRequest>& receive,
                                         v1::UploadFilesResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(*response->mutable_upload(),
                            services_.access.uploads().Receive(call, receive));
  return absl::OkStatus();
}

absl::Status SimulationHost::DeleteUpload(Call& /*call*/, const v1::DeleteUploadRequest& request,
                                          v1::DeleteUploadResponse* /*response*/) {
  return services_.access.uploads().kept().Take(request.upload()).status();
}

}  // namespace rodasolo
