#include "sim/mirror/client_body.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "io/scenario/scenario.h"
#include "io/wire/contact.h"
#include "io/wire/rules.h"
#include "io/wire/setup.h"
#include "sim/builders/world_builder.h"
#include "sim/mirror/hubs.h"
#include "sim/mirror/rays.h"
#include "sim/terrain/soil_map.h"

namespace rodasolo {

ClientBody::ClientBody() = default;
ClientBody::~ClientBody() = default;

absl::Status ClientBody::InSequence(const QueryId& id, const google::protobuf::Message& request,
                                    google::protobuf::Message& response, bool steps,
                                    absl::FunctionRef<absl::Status(const QueryId&)> solve) {
  const World& world = mirror_->world();
  Rover& rover = mirror_->rover();
  std::string bytes = request.SerializeAsString();
  const QueryOrder order = sequencer_.Classify(id);
  const bool retry = order != QueryOrder::kFirst && order != QueryOrder::kNextSubstep &&
                     order != QueryOrder::kStaleSubstep;
  const std::optional<QueryId>& last_id = sequencer_.last();
  if (retry && bytes == last_->request) {
    response.ParseFromString(last_->response);
    return absl::OkStatus();
  }
  if (order == QueryOrder::kStaleSubstep || order == QueryOrder::kStaleAttempt) {
    return absl::AbortedError(absl::StrCat(
        "step ", id.step, " of epoch ", id.epoch, " comes before the last query, step ",
        last_id->step, " of epoch ", last_id->epoch, "; raise the epoch to go back"));
  }
  if (retry && (world.traits().memory == SoilMemory::kForwardOnly || last_->substeps > 1)) {
    return absl::FailedPreconditionError(absl::StrCat("soil ", soil().Name(), " cannot take step ",
                                                      id.step, " back; go on to the next step"));
  }

  QueryId soil_id{id.epoch, id.step};
  if (retry) {
    soil_id = last_->soil_id;
    ++soil_id.attempt;
  } else if (last_ && id.epoch == last_id->epoch && id.step == last_id->step) {
    soil_id.substep = last_->soil_id.substep + last_->substeps;
  }
  before_call_ = rover.state;
  if (retry) rover.state = committed_;
  if (last_ && id.epoch != last_id->epoch) rover.ClearContactHistory();
  response.Clear();
  if (const absl::Status status = solve(soil_id); !status.ok()) {
    rover.state = before_call_;
    return status;
  }
  if (!retry) std::swap(committed_, before_call_);
  if (steps) soil_id.attempt = std::max(soil_id.attempt, world.attempt());
  sequencer_.Accept(id);
  last_ = {soil_id, steps ? world.substeps() : 1, std::move(bytes), response.SerializeAsString()};
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<ClientBody>> ClientBody::Open(const v1::OpenBodyRequest& request,
                                                             const SoilFactory& soils,
                                                             const std::string& id,
                                                             const ResourceLimits& limits,
                                                             v1::OpenBodyResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(LoadedScenario loaded, LoadScenario(request.scenario(), limits));
  v1::OpenBodyRequest settings = request;
  settings.clear_scenario();
  RODASOLO_RETURN_IF_ERROR(CheckRules(settings));
  if (const int count = loaded.scenario.rovers_size(); count != 1) {
    return loaded.source.Locate(
        InvalidField("rovers", " has ", count, " rovers; open one body for each"));
  }
  std::optional<MapFrame> frame;
  absl::StatusOr<std::unique_ptr<World>> world = BuildWorld(loaded, limits, nullptr, &frame);
  RODASOLO_RETURN_IF_ERROR(loaded.source.Locate(world.status()));
  if ((*world)->rovers().front().model->wheels.empty()) {
    return loaded.source.Locate(
        InvalidField("rovers[0].wheels",
                     " is empty; a body that the client owns meets the soil through its wheels"));
  }
  if (!(*world)->loose_bodies().empty()) {
    loaded.warnings.emplace_back(
        "terrain: loose bodies are ignored, since the client owns the motion; add them to its own "
        "scene");
  }
  absl::StatusOr<SoilOnTerrain> made =
      MakeSoilOnTerrain(soils, loaded.scenario.soil(), frame, loaded.warnings, limits);
  RODASOLO_RETURN_IF_ERROR(loaded.source.Locate(made.status()));

  std::unique_ptr<ClientBody> body(new ClientBody);
  const SoilSetup setup = (*world)->Setup(id, 0, 1 / loaded.scenario.rate());
  RODASOLO_ASSIGN_OR_RETURN(const SoilTraits traits,
                            body->soil_.Replace(std::move(made->soil), setup, limits));
  body->mirror_ = std::make_unique<Mirror>(*std::move(world), body->soil(), traits, request);

  response->Clear();
  response->set_simulation(id);
  for (const WheelShape& wheel : setup.wheels) ToProto(wheel, response->add_wheels());
  ToProto(traits, body->soil().Name(), response->mutable_traits());
  for (std::string& warning : loaded.warnings) response->add_warnings(std::move(warning));
  return body;
}

absl::Status ClientBody::QueryWheelContact(const v1::QueryWheelContactRequest& request,
                                           v1::QueryWheelContactResponse* response,
                                           const std::stop_token& stop) {
  RODASOLO_ASSIGN_OR_RETURN(const ContactQuery query, QueryFromProto(request, wheels_));
  if (!(query.dt > 0))
    return InvalidField("dt", " is ", query.dt, "; it must be above 0 (seconds)");
  for (int i = 0; i < request.wheels_size(); ++i) {
    if (request.wheels(i).id() < mirror_->rover().state.wheels.size()) continue;
    return mirror_->CheckWheelId(request.wheels(i).id(), IndexPath("wheels", i) + ".id");
  }
  const bool resolves = request.has_resolve();
  return InSequence(query.id, request, *response, resolves, [&](const QueryId& soil_id) {
    const MirrorStep step{soil_id, query.dt, stop};
    return resolves ? AnswerResolved(*mirror_, step, wheels_, request.resolve(), *response)
                    : AnswerRaw(*mirror_, step, wheels_, *response);
  });
}

absl::Status ClientBody::QueryChassisForces(const v1::QueryChassisForcesRequest& request,
                                            v1::QueryChassisForcesResponse* response,
                                            const std::stop_token& stop) {
  if (!(request.dt() > 0 && request.dt() <= 1)) {
    return InvalidField("dt", " is ", request.dt(), "; it must be above 0 and at most 1 (seconds)");
  }
  const QueryId id{request.epoch(), request.step()};
  return InSequence(id, request, *response, /*steps=*/true, [&](const QueryId& soil_id) {
    return AnswerChassis(*mirror_, {soil_id, request.dt(), stop}, request, /*is_first=*/!last_,
                         *response);
  });
}

}  // namespace rodasolo
