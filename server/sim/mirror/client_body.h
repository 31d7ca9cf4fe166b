// A simulation whose body a client owns. The server solves a mirror of that body.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "io/scenario/soil_factory.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"

namespace rodasolo {

// One thread at a time may use it. Each call checks its request, and replaces all
// of its response.
class ClientBody {
 public:
  // `id` names it to the client and to its soil.
  static absl::StatusOr<std::unique_ptr<ClientBody>> Open(const v1::OpenBodyRequest& request,
                                                          const SoilFactory& soils,
                                                          const std::string& id,
                                                          const ResourceLimits& limits,
                                                          v1::OpenBodyResponse* response);
  ~ClientBody();

  // The soil's raw answer, or resolved forces if the request asks for them.
  absl::Status QueryWheelContact(const v1::QueryWheelContactRequest& request,
                                 v1::QueryWheelContactResponse* response,
                                 const std::stop_token& stop = {});

  absl::Status QueryChassisForces(const v1::QueryChassisForcesRequest& request,
                                  v1::QueryChassisForcesResponse* response,
                                  const std::stop_token& stop = {});

  // For saving, restoring and cancelling.
  Soil& soil();

 private:
  struct Parts;
  explicit ClientBody(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace rodasolo
