#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "boundary/soil.h"
#include "net/grpc/call.h"
#include "net/grpc/limits.h"
#include "net/grpc/registry.h"
#include "net/remote_soil/attached_solvers.h"
#include "net/remote_soil/soil_session.h"

namespace rodasolo {

// Makes a soil that is not yet set up. Any thread may call it.
using SoilMaker = std::function<absl::StatusOr<std::unique_ptr<Soil>>()>;

// Opens a body that a client owns, under the name `id`.
using BodyOpener = std::function<absl::StatusOr<std::unique_ptr<SoilSession>>(
    const Call& call, const v1::OpenBodyRequest& request, const std::string& id,
    v1::OpenBodyResponse* response)>;

// What `rodasolo serve` offers beyond a solver's calls.
struct ServerOffers {
  BodyOpener open_body;
  // For a simulation that is not one of the soil host's own.
  std::function<absl::Status(Call&, const v1::GetDeformationRequest&,
                             const Sender<v1::GetDeformationResponse>&)>
      get_deformation;
  // Where solvers that dial in are kept.
  std::shared_ptr<AttachedSolvers> solvers;
  Limits& limits = Limits::None();
  // Says which simulations and bodies to delete when there is no room for another.
  std::function<std::string()> unused_simulations = [] { return std::string(); };
};

// WheelContactService's handlers. Any thread may call them; one simulation's calls take turns, and
// no simulation waits for another.
class SoilHost {
 public:
  explicit SoilHost(SoilMaker make_soil, ServerOffers offers = {});

  absl::Status QueryWheelContact(Call& call, const v1::QueryWheelContactRequest& request,
                                 v1::QueryWheelContactResponse* response);
  absl::Status StreamWheelContact(Call& call, const Receiver<v1::StreamWheelContactRequest>& next,
                                  const Sender<v1::StreamWheelContactResponse>& send);
  absl::Status SetUp(Call& call, const Receiver<v1::SetUpRequest>& next,
                     v1::SetUpResponse* response);
  absl::Status TearDown(const v1::TearDownRequest& request);
  absl::Status SaveSoil(Call& call, const v1::SaveSoilRequest& request,
                        const Sender<v1::SaveSoilResponse>& send);
  absl::Status RestoreSoil(Call& call, const Receiver<v1::RestoreSoilRequest>& next);
  absl::Status GetDeformation(Call& call, const v1::GetDeformationRequest& request,
                              const Sender<v1::GetDeformationResponse>& send);
  absl::Status AttachSolver(const SolverStream& stream) const;
  absl::Status OpenBody(Call& call, const v1::OpenBodyRequest& request,
                        v1::OpenBodyResponse* response);
  absl::Status QueryChassisForces(Call& call, const v1::QueryChassisForcesRequest& request,
                                  v1::QueryChassisForcesResponse* response);

  // Tears down the simulations that no call has named for that long.
  std::vector<Expired> Expire(double seconds) { return sessions_.Expire(seconds); }
  // Tears down those whose last caller has been disconnected for that long. It must be called much
  // more often than that, since it is also what notices that a caller is still there.
  std::vector<Expired> ExpireAbandoned(double seconds);

  std::string LongestUnused() const { return sessions_.LongestUnused("TearDown"); }

  // Cancels every soil, tears down those that are idle, and refuses later calls.
  void ShutDown();

 private:
  using Session = std::shared_ptr<SoilSession>;

  absl::StatusOr<Quota::Share> Admit() const;
  absl::Status CheckWheels(int count) const;
  absl::Status Add(const std::string& simulation, const Session& session, Quota::Share place);
  // If `only` is given, any other session of that name stays.
  absl::Status Remove(const std::string& simulation, const SoilSession* only = nullptr);
  template <typename Use>
  absl::Status WithSession(Call& call, const std::string& simulation, const Use& use);
  absl::Status QueryAnonymously(const v1::QueryWheelContactRequest& request,
                                v1::QueryWheelContactResponse* response);

  const SoilMaker make_soil_;
  const ServerOffers offers_;

  Registry<SoilSession> sessions_;

  std::mutex mutex_;
  // Soils that are never set up: as many as anonymous queries have ever run at once.
  std::vector<Session> anonymous_;
  std::vector<Session> idle_;  // Those of them that no query is using.
};

}  // namespace rodasolo
