#include "net/remote_soil/soil_host.h"

#include <utility>

#include "base/error.h"
#include "base/resource_limits.h"
#include "boundary/answer.h"
#include "io/wire/arena.h"
#include "io/wire/deformation.h"
#include "io/wire/setup.h"
#include "net/grpc/call_watch.h"
#include "net/grpc/peers.h"

namespace rodasolo {
namespace {

absl::Status NotSetUp(const std::string& simulation) {
  if (simulation.empty()) return Invalid("simulation is empty; name one that has been set up");
  return absl::NotFoundError(absl::StrCat(
      "no simulation \"", simulation,
      "\" is set up here; call SetUp or OpenBody first, or name none for an answer on fresh soil"));
}

void EndSession(SoilSession& session, const absl::Status& why) {
  session.turns().Close(why);
  session.soil().Cancel();
}

absl::StatusOr<SoilSetup> ReceiveSetup(const Receiver<v1::SetUpRequest>& next,
                                       const ResourceLimits& limits) {
  v1::SetUpRequest part;
  if (!next(&part) || !part.has_setup()) return Invalid("SetUp's first message must be `setup`");
  RODASOLO_ASSIGN_OR_RETURN(SoilSetup setup, SetupFromProto(part.setup()));
  RODASOLO_ASSIGN_OR_RETURN(SurfaceReader surface,
                            SurfaceReader::Begin(part.setup().surface(), "setup.surface", limits));
  while (next(&part)) {
    if (!part.has_heights()) return Invalid("SetUp's later messages must be `heights`");
    RODASOLO_RETURN_IF_ERROR(surface.Add(part.heights()));
  }
  RODASOLO_ASSIGN_OR_RETURN(setup.surface, surface.Finish());
  return setup;
}

}  // namespace

SoilHost::SoilHost(SoilMaker make_soil, ServerOffers offers)
    : make_soil_(std::move(make_soil)), offers_(std::move(offers)), sessions_(NotSetUp) {}

template <typename Use>
absl::Status SoilHost::WithSession(Call& call, const std::string& simulation, const Use& use) {
  RODASOLO_ASSIGN_OR_RETURN(const Session session, sessions_.Use(simulation));
  session->owner() = call.peer_port;
  RODASOLO_ASSIGN_OR_RETURN(const Turns::Turn turn, session->turns().Take(call));
  const SoilLatency pace = session->soil().Latency();
  if (call.hurried && !(pace == SoilLatency::kFast && session->last_call() < kQuickCall))
    return WouldWait();
  const WallClock::time_point start = WallClock::now();
  absl::Status status =
      WhileWanted(call, pace, [&](const std::stop_token& stop) { return use(*session, stop); });
  session->last_call() = SecondsSince(start);
  // A soil that was cancelled does not know why.
  if (!status.ok()) RODASOLO_RETURN_IF_ERROR(session->turns().WhyClosed());
  return status;
}

absl::Status SoilHost::QueryWheelContact(Call& call, const v1::QueryWheelContactRequest& request,
                                         v1::QueryWheelContactResponse* response) {
  RODASOLO_RETURN_IF_ERROR(CheckWheels(request.wheels_size()));
  if (request.simulation().empty())
    return call.hurried ? WouldWait() : QueryAnonymously(request, response);
  RODASOLO_RETURN_IF_ERROR(offers_.limits.CheckRoomForRuts());
  return WithSession(call, request.simulation(),
                     [&](SoilSession& session, const std::stop_token& stop) {
                       return session.QueryWheelContact(request, response, stop);
                     });
}

absl::Status SoilHost::QueryAnonymously(const v1::QueryWheelContactRequest& request,
                                        v1::QueryWheelContactResponse* response) {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    RODASOLO_ASSIGN_OR_RETURN(std::unique_ptr<Soil> soil, make_soil_());
    lock.lock();
    idle_.push_back(anonymous_.emplace_back(std::make_shared<ServedSoil>(std::move(soil))));
  }
  if (sessions_.closed()) return ShuttingDown();
  Session session = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();
  absl::Status status = session->QueryWheelContact(request, response, {});
  lock.lock();
  idle_.push_back(std::move(session));
  return status;
}

absl::Status SoilHost::StreamWheelContact(Call& call,
                                          const Receiver<v1::StreamWheelContactRequest>& next,
                                          const Sender<v1::StreamWheelContactResponse>& send) {
  while (true) {
    const ArenaMessage<v1::StreamWheelContactRequest> request;
    const ArenaMessage<v1::StreamWheelContactResponse> response;
    if (!next(request.get())) return absl::OkStatus();
    if (!request->has_query()) return Invalid("a message of the stream has no `query`");
    RODASOLO_RETURN_IF_ERROR(QueryWheelContact(call, request->query(), response->mutable_query()));
    if (!send(*response)) return absl::OkStatus();
  }
}

absl::Status SoilHost::SetUp(Call& call, const Receiver<v1::SetUpRequest>& next,
                             v1::SetUpResponse* response) {
  MemoryClaim claim(offers_.limits);
  const ResourceLimits limits{
      .terrain_node_policy = std::bind_front(&Limits::CheckTerrainNodes, &offers_.limits),
      .memory_policy = std::bind_front(&MemoryClaim::RaiseTo, &claim)};
  RODASOLO_ASSIGN_OR_RETURN(const SoilSetup setup, ReceiveSetup(next, limits));
  RODASOLO_RETURN_IF_ERROR(CheckWheels(static_cast<int>(setup.wheels.size())));
  Quota::Share place;
  if (!sessions_.Use(setup.simulation).ok()) {
    RODASOLO_ASSIGN_OR_RETURN(place, Admit());
  }
  RODASOLO_ASSIGN_OR_RETURN(std::unique_ptr<Soil> soil, make_soil_());
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(limits.CheckMemory(soil->EstimateMemory(setup)), "soil ", soil->Name(), " "));
  // A new object takes the name, since the old one may be hung in a query.
  const auto session = std::make_shared<ServedSoil>(std::move(soil));
  session->owner() = call.peer_port;
  RODASOLO_ASSIGN_OR_RETURN(const Turns::Turn turn, session->turns().Take(call));
  RODASOLO_RETURN_IF_ERROR(Add(setup.simulation, session, std::move(place)));
  const absl::StatusOr<Session> in_use = sessions_.Use(setup.simulation);
  absl::Status status = Guarded([&] { return session->SetUp(setup, response->mutable_traits()); });
  if (!status.ok()) Remove(setup.simulation, session.get()).IgnoreError();
  return status;
}

absl::Status SoilHost::TearDown(const v1::TearDownRequest& request) {
  return Remove(request.simulation());
}

absl::Status SoilHost::SaveSoil(Call& call, const v1::SaveSoilRequest& request,
                                const Sender<v1::SaveSoilResponse>& send) {
  absl::StatusOr<std::string> saved;
  RODASOLO_RETURN_IF_ERROR(WithSession(call, request.simulation(),
                                       [&](SoilSession& session, const std::stop_token& /*stop*/) {
                                         saved = session.soil().Save();
                                         return WithSoilName(session.soil(), saved.status());
                                       }));
  v1::SaveSoilResponse part;
  return ForEachChunk(*saved, [&](std::string_view piece, bool /*more*/) {
    part.mutable_data()->assign(piece);
    return Sent(send(part));
  });
}

absl::Status SoilHost::RestoreSoil(Call& call, const Receiver<v1::RestoreSoilRequest>& next) {
  v1::RestoreSoilRequest first;
  if (!next(&first)) return Invalid("RestoreSoil needs a first message, to name the simulation");
  std::string saved = first.data();
  for (v1::RestoreSoilRequest part; next(&part);) {
    RODASOLO_RETURN_IF_ERROR(offers_.limits.CheckMemory(saved.size()));
    saved += part.data();
  }
  // A stream that broke ends as a whole one does, and half a state must not replace the soil's.
  if (call.cancelled()) return absl::CancelledError("the caller went away");
  return WithSession(call, first.simulation(),
                     [&](SoilSession& session, const std::stop_token& /*stop*/) {
                       return session.Restore(saved, first.epoch());
                     });
}

absl::Status SoilHost::GetDeformation(Call& call, const v1::GetDeformationRequest& request,
                                      const Sender<v1::GetDeformationResponse>& send) {
  if (offers_.get_deformation && !sessions_.Use(request.simulation()).ok()) {
    return offers_.get_deformation(call, request, send);
  }
  absl::StatusOr<Deformation> changes;
  const absl::Status status = WithSession(
      call, request.simulation(), [&](SoilSession& session, const std::stop_token& /*stop*/) {
        changes = session.soil().ReadDeformation(request.since().version());
        // A server's callers draw it. A solver's is the body side, which must learn what it offers.
        if (offers_.get_deformation) changes = FlatIfUnimplemented(std::move(changes));
        return WithSoilName(session.soil(), changes.status());
      });
  return status.ok() ? Sent(SendDeformation(*changes, 0, send)) : status;
}

absl::Status SoilHost::AttachSolver(const SolverStream& stream) const {
  if (offers_.solvers == nullptr) {
    return absl::UnimplementedError("this is a solver; only a server offers AttachSolver");
  }
  return offers_.solvers->Attach(stream);
}

absl::Status SoilHost::OpenBody(Call& call, const v1::OpenBodyRequest& request,
                                v1::OpenBodyResponse* response) {
  if (!offers_.open_body) return absl::UnimplementedError("only `rodasolo serve` offers OpenBody");
  const std::string id = RandomId("body-");
  RODASOLO_ASSIGN_OR_RETURN(Quota::Share place, Admit());
  RODASOLO_ASSIGN_OR_RETURN(const Session session, offers_.open_body(call, request, id, response));
  if (call.cancelled()) return absl::CancelledError("the caller went away");
  session->owner() = call.peer_port;
  return Add(id, session, std::move(place));
}

absl::Status SoilHost::QueryChassisForces(Call& call, const v1::QueryChassisForcesRequest& request,
                                          v1::QueryChassisForcesResponse* response) {
  if (!offers_.open_body) {
    return absl::UnimplementedError("only `rodasolo serve` offers QueryChassisForces");
  }
  RODASOLO_RETURN_IF_ERROR(offers_.limits.CheckRoomForRuts());
  return WithSession(call, request.simulation(),
                     [&](SoilSession& session, const std::stop_token& stop) {
                       return session.QueryChassisForces(request, response, stop);
                     });
}

std::vector<Expired> SoilHost::ExpireAbandoned(double seconds) {
  const std::optional<std::set<uint16_t>> connected = ConnectedPeerPorts();
  return Registry<SoilSession>::Destroy(sessions_.TakeAbandoned(seconds, [&](SoilSession& session) {
    return !connected || session.owner() == 0 || connected->contains(session.owner());
  }));
}

absl::StatusOr<Quota::Share> SoilHost::Admit() const {
  absl::StatusOr<Quota::Share> place = offers_.limits.AdmitSimulation();
  if (place.ok()) return place;
  return WithAdvice(place.status(), offers_.unused_simulations());
}

absl::Status SoilHost::CheckWheels(int count) const {
  return Prefixed(offers_.limits.CheckWheels(count), "the request ");
}

absl::Status SoilHost::Add(const std::string& simulation, const Session& session,
                           Quota::Share place) {
  RODASOLO_ASSIGN_OR_RETURN(const Session replaced,
                            sessions_.Put(simulation, session, std::move(place)));
  if (replaced) EndSession(*replaced, absl::AbortedError("the simulation was set up again"));
  return absl::OkStatus();
}

absl::Status SoilHost::Remove(const std::string& simulation, const SoilSession* only) {
  RODASOLO_ASSIGN_OR_RETURN(const Session removed, sessions_.Take(simulation, only));
  EndSession(*removed, NotSetUp(simulation));
  return absl::OkStatus();
}

void SoilHost::ShutDown() {
  // Now, and not with the host: a solver that has dialled in can still hear of a tear-down.
  const auto named = sessions_.Close();
  std::unique_lock lock(mutex_);
  std::vector<Session> all = anonymous_;
  lock.unlock();
  for (const auto& [name, session] : named) all.push_back(session);
  for (const Session& session : all) EndSession(*session, ShuttingDown());
}

}  // namespace rodasolo
