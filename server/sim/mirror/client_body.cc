#include "sim/mirror/client_body.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "boundary/query_sequencer.h"
#include "io/scenario/scenario.h"
#include "io/wire/contact.h"
#include "io/wire/rules.h"
#include "io/wire/setup.h"
#include "sim/builders/world_builder.h"
#include "sim/fallback_soil.h"
#include "sim/mirror/hubs.h"
#include "sim/mirror/rays.h"
#include "sim/names.h"

namespace rodasolo {

struct ClientBody::Parts {
  Rover& rover() const { return mirror->rover(); }

  // Answers `request` by `solve(id for the soil)`, under the contract's rules for repeats. A call
  // that fails leaves the mirror as it was. `steps` says whether `solve` steps the mirror, which
  // may take the soil several substeps and attempts.
  template <typename Response, typename Solve>
  absl::Status InSequence(const QueryId& id, const google::protobuf::Message& request,
                          Response& response, bool steps, Solve solve) {
    const World& world = mirror->world();
    std::string bytes = request.SerializeAsString();
    const QueryOrder order = sequencer.Classify(id);
    const bool again = order != QueryOrder::kFirst && order != QueryOrder::kNextSubstep &&
                       order != QueryOrder::kStaleSubstep;
    const std::optional<QueryId>& last_id = sequencer.last();
    if (again && bytes == last->request) {
      response.ParseFromString(last->response);
      return absl::OkStatus();
    }
    if (order == QueryOrder::kStaleSubstep || order == QueryOrder::kStaleAttempt) {
      return absl::AbortedError(absl::StrCat(
          "step ", id.step, " of epoch ", id.epoch, " comes before the last query, step ",
          last_id->step, " of epoch ", last_id->epoch, "; raise the epoch to go back"));
    }
    if (again && (world.traits().memory == SoilMemory::kForwardOnly || last->substeps > 1)) {
      return absl::FailedPreconditionError(absl::StrCat("soil ", soil->Name(), " cannot take step ",
                                                        id.step, " back; go on to the next step"));
    }

    QueryId soil_id{id.epoch, id.step};
    if (again) {
      soil_id = last->soil_id;
      ++soil_id.attempt;
    } else if (last && id.epoch == last_id->epoch && id.step == last_id->step) {
      soil_id.substep = last->soil_id.substep + last->substeps;
    }
    before_call = rover().state;
    if (again) rover().state = committed;
    if (last && id.epoch != last_id->epoch) rover().ClearContactHistory();
    response.Clear();
    if (const absl::Status status = solve(soil_id); !status.ok()) {
      rover().state = before_call;
      return status;
    }
    ReportFallback(*soil, &response);
    if (!again) std::swap(committed, before_call);
    if (steps) soil_id.attempt = std::max(soil_id.attempt, world.attempt());
    sequencer.Accept(id);
    last = {soil_id, steps ? world.substeps() : 1, std::move(bytes), response.SerializeAsString()};
    return absl::OkStatus();
  }

  struct Exchange {
    QueryId soil_id;  // Of the first query that the soil got for it.
    uint32_t substeps = 1;
    std::string request;
    std::string response;
  };

  std::unique_ptr<Soil> soil;
  std::optional<Mirror> mirror;

  QuerySequencer sequencer;
  std::optional<Exchange> last;
  RoverState committed;  // Before the last exchange.
  RoverState before_call;
  std::vector<WheelState> wheels;
};

ClientBody::ClientBody(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
ClientBody::~ClientBody() = default;

absl::StatusOr<std::unique_ptr<ClientBody>> ClientBody::Open(const v1::OpenBodyRequest& request,
                                                             const SoilFactory& soils,
                                                             const std::string& id,
                                                             const ResourceLimits& limits,
                                                             v1::OpenBodyResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(LoadedScenario loaded, LoadScenario(request.scenario(), limits));
  v1::OpenBodyRequest settings = request;
  settings.clear_scenario();
  RODASOLO_RETURN_IF_ERROR(CheckRules(settings));
  auto parts = std::make_unique<Parts>();
  std::unique_ptr<World> world;
  const absl::Status built = [&]() -> absl::Status {
    if (loaded.scenario.rovers_size() != 1) {
      return Invalid("rovers has ", loaded.scenario.rovers_size(),
                     " rovers; open one body for each");
    }
    RODASOLO_ASSIGN_OR_RETURN(world, BuildWorld(loaded, limits));
    RODASOLO_ASSIGN_OR_RETURN(parts->soil, soils(loaded.scenario.soil(), limits));
    return absl::OkStatus();
  }();
  if (!built.ok()) return loaded.source.Locate(built);

  const SoilSetup setup = world->Setup(id, 0, 1 / loaded.scenario.rate());
  RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckMemory(parts->soil->EstimateMemory(setup)), "soil ",
                                    parts->soil->Name(), " "));
  const absl::StatusOr<SoilTraits> traits = parts->soil->SetUp(setup);
  RODASOLO_RETURN_IF_ERROR(Prefixed(traits.status(), "soil ", parts->soil->Name(), " "));
  parts->mirror.emplace(std::move(world), *parts->soil, *traits, request);

  response->Clear();
  response->set_simulation(id);
  for (const WheelShape& wheel : setup.wheels) ToProto(wheel, response->add_wheels());
  ToProto(*traits, parts->soil->Name(), response->mutable_traits());
  for (std::string& warning : loaded.warnings) response->add_warnings(std::move(warning));
  return std::unique_ptr<ClientBody>(new ClientBody(std::move(parts)));
}

absl::Status ClientBody::QueryWheelContact(const v1::QueryWheelContactRequest& request,
                                           v1::QueryWheelContactResponse* response,
                                           const std::stop_token& stop) {
  Parts& parts = *parts_;
  RODASOLO_ASSIGN_OR_RETURN(const ContactQuery query, QueryFromProto(request, parts.wheels));
  if (!(query.dt > 0)) return Invalid("dt is ", query.dt, "; it must be above 0 (seconds)");
  for (int i = 0; i < request.wheels_size(); ++i) {
    if (request.wheels(i).id() < parts.rover().workspace.wheels.size()) continue;
    return parts.mirror->CheckWheelId(request.wheels(i).id(), ItemPath("", "wheels", i) + ".id");
  }
  const bool resolves = request.has_resolve();
  return parts.InSequence(query.id, request, *response, resolves, [&](const QueryId& soil_id) {
    Mirror& mirror = *parts.mirror;
    if (!resolves) return AnswerRaw(mirror, {soil_id, query.dt, stop}, parts.wheels, *response);
    return AnswerResolved(mirror, {soil_id, query.dt, stop}, parts.wheels, request.resolve(),
                          *response);
  });
}

absl::Status ClientBody::QueryChassisForces(const v1::QueryChassisForcesRequest& request,
                                            v1::QueryChassisForcesResponse* response,
                                            const std::stop_token& stop) {
  if (!(request.dt() > 0 && request.dt() <= 1)) {
    return Invalid("dt is ", request.dt(), "; it must be above 0 and at most 1 (seconds)");
  }
  Parts& parts = *parts_;
  const QueryId id{request.epoch(), request.step()};
  return parts.InSequence(id, request, *response, /*steps=*/true, [&](const QueryId& soil_id) {
    return AnswerChassis(*parts.mirror, {soil_id, request.dt(), stop}, request,
                         /*is_first=*/!parts.last, *response);
  });
}

Soil& ClientBody::soil() { return *parts_->soil; }

}  // namespace rodasolo
