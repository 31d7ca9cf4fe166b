#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "boundary/soil.h"
#include "service/call/call.h"
#include "service/call/limits.h"
#include "service/call/registry.h"
#include "service/soil/attached_solvers.h"
#include "service/soil/soil_session.h"

namespace rodasolo {

// Makes a soil that is not yet set up. Thread-safe.
using SoilMaker = std::function<absl::StatusOr<std::unique_ptr<Soil>>()>;

// Opens a body that a client owns, under the name `id`.
using BodyOpener = std::function<absl::StatusOr<std::unique_ptr<SoilSession>>(
    const Call&, const v1::OpenBodyRequest&, const std::string& id, v1::OpenBodyResponse*)>;

// What `rodasolo serve` adds to a plain solver.
struct ServerHooks {
  // Replaces the host's SoilMaker, for a soil that depends on the call's token recipients.
  std::function<absl::StatusOr<std::unique_ptr<Soil>>(const Call&)> make_soil;
  BodyOpener open_body;
  // Handles GetDeformation for an id that is not a soil session.
  std::function<ServerStreaming<v1::GetDeformationRequest, v1::GetDeformationResponse>>
      get_deformation;
  std::shared_ptr<AttachedSolvers> solvers;
  Limits& limits = Limits::None();
  // Names the simulations and bodies to delete when there is no room for another.
  std::function<std::string()> unused_simulations = [] { return std::string(); };
};

// WheelContactService's handlers. Thread-safe: each simulation's calls run in FIFO order, and no
// simulation waits for another.
class SoilHost {
 public:
  explicit SoilHost(SoilMaker make_soil, ServerHooks hooks = {});

  Unary<v1::QueryWheelContactRequest, v1::QueryWheelContactResponse> QueryWheelContact;
  absl::Status StreamWheelContact(Call& call, const Receiver<v1::StreamWheelContactRequest>& next,
                                  const Sender<v1::StreamWheelContactResponse>& send);
  ClientStreaming<v1::SetUpRequest, v1::SetUpResponse> SetUp;
  Unary<v1::TearDownRequest, v1::TearDownResponse> TearDown;
  ServerStreaming<v1::SaveSoilRequest, v1::SaveSoilResponse> SaveSoil;
  ClientStreaming<v1::RestoreSoilRequest, v1::RestoreSoilResponse> RestoreSoil;
  ServerStreaming<v1::GetDeformationRequest, v1::GetDeformationResponse> GetDeformation;
  absl::Status AttachSolver(const SolverStream& stream) const;
  Unary<v1::OpenBodyRequest, v1::OpenBodyResponse> OpenBody;
  Unary<v1::QueryChassisForcesRequest, v1::QueryChassisForcesResponse> QueryChassisForces;

  // Tears down the simulations that no call has named for that long.
  std::vector<Expired> Expire(double seconds) { return sessions_.Expire(seconds); }
  // Tears down those whose last caller has been disconnected for that long. Call it much more often
  // than that, since it is also what notices that a caller is still connected.
  std::vector<Expired> ExpireAbandoned(double seconds);

  std::string LongestUnused() const { return sessions_.LongestUnused("TearDown"); }

  // Cancels every soil, tears down those that are idle, and refuses later calls.
  void ShutDown();

 private:
  using Session = std::shared_ptr<SoilSession>;

  absl::StatusOr<std::unique_ptr<Soil>> MakeSoil(const Call& call) const {
    return hooks_.make_soil ? hooks_.make_soil(call) : make_soil_();
  }
  absl::Status Add(const std::string& simulation, const Session& session, Quota::Permit permit);
  // If `only` is given, a different session with that name is not removed.
  absl::Status Remove(const std::string& simulation, const SoilSession* only = nullptr);
  template <typename Use>
  absl::Status WithSession(Call& call, const std::string& simulation, const Use& use);
  absl::Status QueryAnonymously(const Call& call, const v1::QueryWheelContactRequest& request,
                                v1::QueryWheelContactResponse* response);

  const SoilMaker make_soil_;
  const ServerHooks hooks_;

  Registry<SoilSession> sessions_;

  std::mutex mutex_;
  // A pool of soils that are never set up, for queries that name no simulation.
  std::vector<Session> anonymous_;
  std::vector<Session> idle_;  // Those of them that no query is using.
};

}  // namespace rodasolo
