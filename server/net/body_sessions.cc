#include "net/body_sessions.h"

#include <memory>
#include <utility>

#include "base/error.h"
#include "net/client_access.h"
#include "sim/mirror/client_body.h"

namespace rodasolo {
namespace {

class BodySession final : public SoilSession {
 public:
  explicit BodySession(std::unique_ptr<ClientBody> body) : body_(std::move(body)) {}

  absl::Status QueryWheelContact(const v1::QueryWheelContactRequest& request,
                                 v1::QueryWheelContactResponse* response,
                                 const std::stop_token& stop) override {
    return body_->QueryWheelContact(request, response, stop);
  }

  absl::Status QueryChassisForces(const v1::QueryChassisForcesRequest& request,
                                  v1::QueryChassisForcesResponse* response,
                                  const std::stop_token& stop) override {
    return body_->QueryChassisForces(request, response, stop);
  }

  Soil& soil() override { return body_->soil(); }

 private:
  const std::unique_ptr<ClientBody> body_;
};

absl::StatusOr<std::unique_ptr<SoilSession>> OpenBodySession(const v1::OpenBodyRequest& request,
                                                             const SoilFactory& soils,
                                                             const std::string& id,
                                                             const ResourceLimits& limits,
                                                             v1::OpenBodyResponse* response) {
  // Its soil knows it by another name, since that soil may be this very server.
  RODASOLO_ASSIGN_OR_RETURN(std::unique_ptr<ClientBody> body,
                            ClientBody::Open(request, soils, id + "-soil", limits, response));
  response->set_simulation(id);
  return std::make_unique<BodySession>(std::move(body));
}

}  // namespace

BodyOpener BodiesOn(const HostServices& services) {
  return
      [&services](const Call& call, v1::OpenBodyRequest request, const std::string& id,
                  v1::OpenBodyResponse* response) -> absl::StatusOr<std::unique_ptr<SoilSession>> {
        absl::StatusOr<std::unique_ptr<SoilSession>> session;
        const auto open = [&](const v1::ScenarioSource& source, const ResourceLimits& limits) {
          *request.mutable_scenario() = source;
          session = OpenBodySession(request, services.soils, id, limits, response);
          return session.status();
        };
        RODASOLO_RETURN_IF_ERROR(services.access.WithScenario(call, request.scenario(), open));
        return session;
      };
}

}  // namespace rodasolo
