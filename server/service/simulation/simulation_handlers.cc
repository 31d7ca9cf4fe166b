#include "service/simulation/simulation_handlers.h"

#include <utility>

#include "base/error.h"
#include "io/scenario/scenario.h"
#include "io/wire/rules.h"
#include "io/wire/setup.h"
#include "io/yaml/yaml.h"

namespace rodasolo {
namespace {

template <typename Request>
absl::StatusOr<std::optional<v1::Pacing>> PacingOf(const Request& request) {
  if (!request.has_pacing()) return std::optional<v1::Pacing>();
  v1::Pacing pacing = request.pacing();
  RODASOLO_RETURN_IF_ERROR(CheckRules(pacing, "pacing"));
  FillDefaults(pacing);
  return std::optional(std::move(pacing));
}

template <typename Response>
absl::Status ReplyWithState(const absl::StatusOr<PublishedState>& published, Response* response) {
  if (published.ok()) *response->mutable_state() = (*published)->state();
  return published.status();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Simulation>> SimulationHandlers::Build(
    const Call& call, const v1::CreateSimulationRequest& request, const NewSimulation& incoming) {
  const std::string& id = incoming.id;
  absl::StatusOr<std::unique_ptr<Simulation>> built;
  if (request.snapshot().empty()) {
    if (request.has_solver()) {
      return InvalidField("solver",
                          " is for a snapshot; a scenario names its own, under soil.remote");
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
                            directory_.snapshots().Use(request.snapshot(), incoming.snapshot_user));
  RODASOLO_RETURN_IF_ERROR(services_.access.WithLimits(call, "", [&](const ResourceLimits& limits) {
    built = Simulation::Resume(*snapshot, services_.soils, id, limits,
                               request.has_solver() ? &request.solver() : nullptr);
    return built.status();
  }));
  return built;
}

absl::Status SimulationHandlers::CreateSimulation(Call& call,
                                                  const v1::CreateSimulationRequest& request,
                                                  v1::CreateSimulationResponse* response) {
  NewSimulation incoming{.id = RandomId("sim-"), .note = {.name = request.name()}};
  RODASOLO_RETURN_IF_ERROR(CheckLabel(request.name()));
  RODASOLO_ASSIGN_OR_RETURN(incoming.note.pacing, PacingOf(request));
  RODASOLO_ASSIGN_OR_RETURN(incoming.permit, WithAdvice(services_.limits.AdmitSimulation(),
                                                        services_.unused_simulations));
  RODASOLO_ASSIGN_OR_RETURN(incoming.simulation, Build(call, request, incoming));
  // Nobody would learn its id, so do not keep it.
  if (call.cancelled()) return CallCancelled();
  *response->mutable_scenario() = incoming.simulation->scenario();
  for (const std::string& warning : incoming.simulation->warnings())
    response->add_warnings(warning);

  RODASOLO_ASSIGN_OR_RETURN(const PublishedState start, directory_.Add(std::move(incoming)));
  *response->mutable_info() = start->info();
  *response->mutable_state() = start->state();
  return absl::OkStatus();
}

absl::Status SimulationHandlers::ListSimulations(Call& /*call*/,
                                                 const v1::ListSimulationsRequest& /*request*/,
                                                 v1::ListSimulationsResponse* response) {
  return directory_.List(response);
}

absl::Status SimulationHandlers::DeleteSimulation(Call& /*call*/,
                                                  const v1::DeleteSimulationRequest& request,
                                                  v1::DeleteSimulationResponse* /*response*/) {
  return directory_.Delete(request.simulation());
}

absl::Status SimulationHandlers::Step(Call& call, const v1::StepRequest& request,
                                      v1::StepResponse* response) {
  call.steps_done = 0;
  if (request.has_steps() && request.steps() == 0) {
    return InvalidField("steps", " is 0; it must be at least 1 (GetState reads without stepping)");
  }
  RODASOLO_RETURN_IF_ERROR(services_.limits.CheckSteps(request.steps()));
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  return hosted->Step(call, request, response);
}

absl::Status SimulationHandlers::GetState(Call& /*call*/, const v1::GetStateRequest& request,
                                          v1::GetStateResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  const PublishedState latest = hosted->publisher().Latest();
  *response->mutable_info() = latest->info();
  return ReplyWithState(latest, response);
}

absl::Status SimulationHandlers::SetState(Call& call, const v1::SetStateRequest& request,
                                          v1::SetStateResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  return ReplyWithState(hosted->SetState(call, request), response);
}

absl::Status SimulationHandlers::Reset(Call& call, const v1::ResetRequest& request,
                                       v1::ResetResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  return ReplyWithState(hosted->Reset(call), response);
}

absl::Status SimulationHandlers::SetSoil(Call& call, const v1::SetSoilRequest& request,
                                         v1::SetSoilResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  if (request.source_case() == v1::SetSoilRequest::SOURCE_NOT_SET) {
    return Invalid("the request has no soil; give `soil` or `text`");
  }
  RODASOLO_RETURN_IF_ERROR(services_.limits.CheckMemory());
  const auto change = [&](const ResourceLimits& limits) -> absl::Status {
    v1::Soil soil = request.soil();
    MakePathsAbsolute("", soil, limits);
    if (request.has_text()) {
      v1::ScenarioSource source;
      source.set_text(request.text());
      RODASOLO_ASSIGN_OR_RETURN(soil, SoilOf(LoadScenario(source, limits)));
    }
    return ReplyWithState(hosted->SetSoil(call, soil, limits), response);
  };
  return services_.access.WithLimits(call, request.upload(), change);
}

absl::Status SimulationHandlers::SendCommands(Call& call, const v1::SendCommandsRequest& request,
                                              v1::SendCommandsResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  RODASOLO_ASSIGN_OR_RETURN(const uint64_t step, hosted->SendCommands(call, request));
  response->set_step(step);
  return absl::OkStatus();
}

absl::Status SimulationHandlers::SetPacing(Call& call, const v1::SetPacingRequest& request,
                                           v1::SetPacingResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  RODASOLO_ASSIGN_OR_RETURN(const std::optional<v1::Pacing> pacing, PacingOf(request));
  RODASOLO_ASSIGN_OR_RETURN(const PublishedState published, hosted->SetPacing(call, pacing));
  *response->mutable_info() = published->info();
  return absl::OkStatus();
}

absl::Status SimulationHandlers::Watch(Call& call, const v1::WatchRequest& request,
                                       const Sender<v1::WatchResponse>& send) {
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  RODASOLO_RETURN_IF_ERROR(CheckRules(request));
  v1::WatchRequest filled = request;
  FillDefaults(filled);
  RODASOLO_ASSIGN_OR_RETURN(const Quota::Permit permit, services_.limits.AdmitWatcher());
  hosted->publisher().Watch(call, filled.max_rate(), send);
  return directory_.closed() ? ShuttingDown() : absl::OkStatus();
}

absl::Status SimulationHandlers::GetTerrain(Call& /*call*/, const v1::GetTerrainRequest& request,
                                            const Sender<v1::GetTerrainResponse>& send) {
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  v1::GetTerrainResponse part;
  ToProto(hosted->surface(), part.mutable_surface());
  const auto send_part = [&] { return send(part); };
  return Sent(send_part() && SendHeights(hosted->surface(), part.mutable_heights(), send_part));
}

absl::Status SimulationHandlers::GetScene(Call& /*call*/, const v1::GetSceneRequest& request,
                                          const Sender<v1::GetSceneResponse>& send) {
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  return Sent(hosted->scene().Send(send));
}

absl::Status SimulationHandlers::GetDeformation(Call& call,
                                                const v1::GetDeformationRequest& request,
                                                const Sender<v1::GetDeformationResponse>& send) {
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  return hosted->GetDeformation(call, request.since(), send);
}

absl::Status SimulationHandlers::UploadFiles(Call& call,
                                             const Receiver<v1::UploadFilesRequest>& receive,
                                             v1::UploadFilesResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(*response->mutable_upload(),
                            services_.access.uploads().Receive(call, receive));
  return absl::OkStatus();
}

absl::Status SimulationHandlers::DeleteUpload(Call& /*call*/,
                                              const v1::DeleteUploadRequest& request,
                                              v1::DeleteUploadResponse* /*response*/) {
  return services_.access.uploads().kept().Remove(request.upload()).status();
}

}  // namespace rodasolo
