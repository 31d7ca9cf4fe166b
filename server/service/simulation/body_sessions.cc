#include "service/simulation/body_sessions.h"

#include <memory>
#include <utility>

#include "base/error.h"
#include "service/access/client_access.h"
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

}  // namespace

BodyOpener BodyOpenerFor(const HostServices& services) {
  return
      [&services](const Call& call, v1::OpenBodyRequest request, const std::string& id,
                  v1::OpenBodyResponse* response) -> absl::StatusOr<std::unique_ptr<SoilSession>> {
        absl::StatusOr<std::unique_ptr<ClientBody>> body;
        const auto open = [&](const v1::ScenarioSource& source, const ResourceLimits& limits) {
          *request.mutable_scenario() = source;
          // The soil gets a different id, since its solver may be this same server.
          body = ClientBody::Open(request, services.soils, id + "-soil", limits, response);
          return body.status();
        };
        RODASOLO_RETURN_IF_ERROR(services.access.WithScenario(call, request.scenario(), open));
        response->set_simulation(id);
        return std::make_unique<BodySession>(*std::move(body));
      };
}

}  // namespace rodasolo
