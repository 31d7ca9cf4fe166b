#include "service/soil/soil_host.h"

#include <utility>

#include "base/error.h"
#include "base/resource_limits.h"
#include "boundary/answer.h"
#include "io/wire/arena.h"
#include "io/wire/deformation.h"
#include "io/wire/parse_cost.h"
#include "io/wire/setup.h"
#include "service/call/cancellation.h"
#include "service/call/peers.h"

namespace rodasolo {
namespace {

absl::Status NotSetUp(const std::string& simulation) {
  if (simulation.empty())
    return InvalidField("simulation", " is empty; name one that has been set up");
  return absl::NotFoundError(absl::StrCat(
      "no simulation \"", simulation,
      "\" is set up here; call SetUp or OpenBody first, or name none for an answer on fresh soil"));
}

void EndSession(SoilSession& session, const absl::Status& why) {
  session.lock().Close(why);
  session.soil().Cancel();
}

absl::Status CheckCounts(const Limits& limits, uint64_t wheels, uint64_t bodies) {
  RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckWheels(wheels), "the request "));
  return Prefixed(limits.CheckBodies(bodies), "the request ");
}

// Adds the bodies and meshes that follow a set-up's first message.
absl::Status ReceiveShapes(const Receiver<v1::SetUpRequest>& next, const Limits& counts,
                           const ResourceLimits& limits, v1::SoilSetup& setup) {
  constexpr const char* kPath = "setup.shape_bytes";
  constexpr uint64_t kCopies = 4;  // As bytes, as messages, as keys for sharing, and converted.
  const uint64_t size = setup.shape_bytes();
  if (size > kMaxMessageBytes) {
    return InvalidField(kPath, " is ", size, "; it must be at most ", kMaxMessageBytes);
  }
  RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckMemory(kCopies * size), kPath, " "));
  std::string bytes;
  for (v1::SetUpRequest part; bytes.size() < size && next(&part) && part.has_shapes();) {
    bytes += part.shapes();
  }
  if (bytes.size() != size) {
    return InvalidField(kPath, " is ", size, ", but ", bytes.size(), " bytes of `shapes` came");
  }
  v1::SoilSetup shapes;
  const std::optional<ParseCost> cost = EstimateParseCost(shapes, bytes);
  if (cost) {
    RODASOLO_RETURN_IF_ERROR(CheckCounts(counts, cost->wheels, cost->bodies));
    RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckMemory(2 * cost->bytes), kPath, " "));
  }
  if (!cost || !shapes.ParseFromString(bytes)) {
    return Invalid("SetUp's `shapes`, once joined, must be a serialized SoilSetup");
  }
  for (v1::ColliderShape& body : *shapes.mutable_bodies()) *setup.add_bodies() = std::move(body);
  for (v1::Mesh& mesh : *shapes.mutable_meshes()) *setup.add_meshes() = std::move(mesh);
  return absl::OkStatus();
}

// Reads the rest of a set-up that starts with `first`.
absl::StatusOr<SoilSetup> ReceiveSetup(v1::SoilSetup first, const Receiver<v1::SetUpRequest>& next,
                                       const Limits& counts, const ResourceLimits& limits) {
  RODASOLO_RETURN_IF_ERROR(ReceiveShapes(next, counts, limits, first));
  RODASOLO_RETURN_IF_ERROR(CheckCounts(counts, first.wheels_size(), first.bodies_size()));
  RODASOLO_ASSIGN_OR_RETURN(SoilSetup setup, SetupFromProto(first));
  RODASOLO_ASSIGN_OR_RETURN(SurfaceReader surface,
                            SurfaceReader::Begin(first.surface(), "setup.surface", limits));
  for (v1::SetUpRequest part; next(&part);) {
    if (!part.has_heights()) return Invalid("SetUp's later messages must be `heights`");
    RODASOLO_RETURN_IF_ERROR(surface.Add(part.heights()));
  }
  RODASOLO_ASSIGN_OR_RETURN(setup.surface, surface.Finish());
  return setup;
}

}  // namespace

SoilHost::SoilHost(SoilMaker make_soil, ServerHooks hooks)
    : make_soil_(std::move(make_soil)), hooks_(std::move(hooks)), sessions_(NotSetUp) {}

template <typename Use>
absl::Status SoilHost::WithSession(Call& call, const std::string& simulation, const Use& use) {
  RODASOLO_ASSIGN_OR_RETURN(const Session session, sessions_.Use(simulation));
  session->owner() = call.peer_port;
  RODASOLO_ASSIGN_OR_RETURN(const FifoLock::Guard guard, session->lock().Acquire(call));
  const SoilLatency latency = session->soil().Latency();
  if (call.non_blocking &&
      !(latency == SoilLatency::kFast && session->last_call() < kMaxInlineTime))
    return WouldBlock();
  const WallClock::time_point start = WallClock::now();
  absl::Status status = WithCancellation(
      call, latency, [&](const std::stop_token& stop) { return use(*session, stop); });
  session->last_call() = SecondsSince(start);
  // A cancelled soil does not know the reason, but the closed lock does.
  if (!status.ok()) RODASOLO_RETURN_IF_ERROR(session->lock().CheckOpen());
  return status;
}

absl::Status SoilHost::QueryWheelContact(Call& call, const v1::QueryWheelContactRequest& request,
                                         v1::QueryWheelContactResponse* response) {
  RODASOLO_RETURN_IF_ERROR(
      CheckCounts(hooks_.limits, request.wheels_size(), request.bodies_size()));
  if (request.simulation().empty())
    return call.non_blocking ? WouldBlock() : QueryAnonymously(call, request, response);
  RODASOLO_RETURN_IF_ERROR(hooks_.limits.CheckRoomForRuts());
  return WithSession(call, request.simulation(), [&](SoilSession& session, const auto& stop) {
    return session.QueryWheelContact(request, response, stop);
  });
}

absl::Status SoilHost::QueryAnonymously(const Call& call,
                                        const v1::QueryWheelContactRequest& request,
                                        v1::QueryWheelContactResponse* response) {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    RODASOLO_ASSIGN_OR_RETURN(std::unique_ptr<Soil> soil, MakeSoil(call));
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
  v1::SetUpRequest first;
  if (!next(&first) || !first.has_setup()) return Invalid("SetUp's first message must be `setup`");
  if (first.setup().shapes_withheld()) {
    response->set_send_shapes(true);
    return absl::OkStatus();
  }
  MemoryClaim claim(hooks_.limits);
  const ResourceLimits limits{
      .terrain_node_policy = std::bind_front(&Limits::CheckTerrainNodes, &hooks_.limits),
      .memory_policy = std::bind_front(&MemoryClaim::RaiseTo, &claim)};
  RODASOLO_ASSIGN_OR_RETURN(const SoilSetup setup, ReceiveSetup(std::move(*first.mutable_setup()),
                                                                next, hooks_.limits, limits));
  Quota::Permit permit;
  if (!sessions_.Use(setup.simulation).ok()) {
    RODASOLO_ASSIGN_OR_RETURN(
        permit, WithAdvice(hooks_.limits.AdmitSimulation(), hooks_.unused_simulations));
  }
  RODASOLO_ASSIGN_OR_RETURN(std::unique_ptr<Soil> soil, MakeSoil(call));
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(limits.CheckMemory(soil->EstimateMemory(setup)), "soil ", soil->Name(), " "));
  // Always use a new session, since an old one of that name may be hung in a query.
  const auto session = std::make_shared<ServedSoil>(std::move(soil));
  session->owner() = call.peer_port;
  RODASOLO_ASSIGN_OR_RETURN(const FifoLock::Guard guard, session->lock().Acquire(call));
  RODASOLO_RETURN_IF_ERROR(Add(setup.simulation, session, std::move(permit)));
  const absl::StatusOr<Session> in_use = sessions_.Use(setup.simulation);
  absl::Status status =
      CatchExceptions([&] { return session->SetUp(setup, response->mutable_traits()); });
  if (!status.ok()) Remove(setup.simulation, session.get()).IgnoreError();
  return status;
}

absl::Status SoilHost::TearDown(Call& /*call*/, const v1::TearDownRequest& request,
                                v1::TearDownResponse* /*response*/) {
  return Remove(request.simulation());
}

absl::Status SoilHost::SaveSoil(Call& call, const v1::SaveSoilRequest& request,
                                const Sender<v1::SaveSoilResponse>& send) {
  absl::StatusOr<std::string> saved;
  const auto save = [&](SoilSession& session, const auto& /*stop*/) {
    saved = session.soil().Save();
    return WithSoilName(session.soil(), saved.status());
  };
  RODASOLO_RETURN_IF_ERROR(WithSession(call, request.simulation(), save));
  v1::SaveSoilResponse part;
  return ForEachChunk(*saved, [&](std::string_view piece, bool /*more*/) {
    part.mutable_data()->assign(piece);
    return Sent(send(part));
  });
}

absl::Status SoilHost::RestoreSoil(Call& call, const Receiver<v1::RestoreSoilRequest>& next,
                                   v1::RestoreSoilResponse* /*response*/) {
  v1::RestoreSoilRequest first;
  if (!next(&first)) return Invalid("RestoreSoil needs a first message, to name the simulation");
  std::string saved = first.data();
  for (v1::RestoreSoilRequest part; next(&part);) {
    RODASOLO_RETURN_IF_ERROR(hooks_.limits.CheckMemory(saved.size()));
    saved += part.data();
  }
  // A broken stream ends just like a complete one, and half a state must not be restored.
  RODASOLO_RETURN_IF_ERROR(Sent(!call.cancelled()));
  return WithSession(call, first.simulation(), [&](SoilSession& session, const auto& /*stop*/) {
    return session.Restore(saved, first.epoch());
  });
}

absl::Status SoilHost::GetDeformation(Call& call, const v1::GetDeformationRequest& request,
                                      const Sender<v1::GetDeformationResponse>& send) {
  if (hooks_.get_deformation && !sessions_.Use(request.simulation()).ok()) {
    return hooks_.get_deformation(call, request, send);
  }
  absl::StatusOr<Deformation> changes;
  const auto read = [&](SoilSession& session, const auto& /*stop*/) {
    changes = session.soil().ReadDeformation(request.since().version());
    // A server's clients only draw it, but a solver's caller must learn if it is unimplemented.
    if (hooks_.get_deformation) changes = FlatIfUnimplemented(std::move(changes));
    return WithSoilName(session.soil(), changes.status());
  };
  RODASOLO_RETURN_IF_ERROR(WithSession(call, request.simulation(), read));
  return Sent(SendDeformation(*changes, 0, send));
}

absl::Status SoilHost::AttachSolver(const SolverStream& stream) const {
  if (hooks_.solvers != nullptr) return hooks_.solvers->Attach(stream);
  return absl::UnimplementedError("this is a solver; only a server offers AttachSolver");
}

absl::Status SoilHost::OpenBody(Call& call, const v1::OpenBodyRequest& request,
                                v1::OpenBodyResponse* response) {
  if (!hooks_.open_body) return absl::UnimplementedError("only `rodasolo serve` offers OpenBody");
  const std::string id = RandomId("body-");
  RODASOLO_ASSIGN_OR_RETURN(Quota::Permit permit,
                            WithAdvice(hooks_.limits.AdmitSimulation(), hooks_.unused_simulations));
  RODASOLO_ASSIGN_OR_RETURN(const Session session, hooks_.open_body(call, request, id, response));
  RODASOLO_RETURN_IF_ERROR(Sent(!call.cancelled()));
  session->owner() = call.peer_port;
  return Add(id, session, std::move(permit));
}

absl::Status SoilHost::QueryChassisForces(Call& call, const v1::QueryChassisForcesRequest& request,
                                          v1::QueryChassisForcesResponse* response) {
  if (!hooks_.open_body) {
    return absl::UnimplementedError("only `rodasolo serve` offers QueryChassisForces");
  }
  RODASOLO_RETURN_IF_ERROR(hooks_.limits.CheckRoomForRuts());
  return WithSession(call, request.simulation(), [&](SoilSession& session, const auto& stop) {
    return session.QueryChassisForces(request, response, stop);
  });
}

std::vector<Expired> SoilHost::ExpireAbandoned(double seconds) {
  const std::optional<std::set<uint16_t>> connected = ConnectedPeerPorts();
  return sessions_.ExpireAbandoned(seconds, [&](SoilSession& session) {
    return !connected || session.owner() == 0 || connected->contains(session.owner());
  });
}

absl::Status SoilHost::Add(const std::string& simulation, const Session& session,
                           Quota::Permit permit) {
  RODASOLO_ASSIGN_OR_RETURN(const Session replaced,
                            sessions_.Put(simulation, session, std::move(permit)));
  if (replaced) EndSession(*replaced, absl::AbortedError("the simulation was set up again"));
  return absl::OkStatus();
}

absl::Status SoilHost::Remove(const std::string& simulation, const SoilSession* only) {
  RODASOLO_ASSIGN_OR_RETURN(const Session removed, sessions_.Remove(simulation, only));
  EndSession(*removed, NotSetUp(simulation));
  return absl::OkStatus();
}

void SoilHost::ShutDown() {
  // Tear down now, and not in the destructor, while dialled-in solvers are still connected.
  const auto named = sessions_.Close();
  std::unique_lock lock(mutex_);
  std::vector<Session> all = anonymous_;
  lock.unlock();
  for (const auto& [name, session] : named) all.push_back(session);
  for (const Session& session : all) EndSession(*session, ShuttingDown());
}

}  // namespace rodasolo
