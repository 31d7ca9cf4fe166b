// A simulation whose body a client owns. The server solves a mirror of that body.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "boundary/query_sequencer.h"
#include "io/scenario/soil_factory.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"
#include "sim/soil_slot.h"
#include "vehicle/rover_state.h"

namespace rodasolo {

class Mirror;

// Not thread-safe. Each call checks its request, and overwrites its response.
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

  Soil& soil() { return *soil_.get(); }

 private:
  struct Exchange {
    QueryId soil_id;  // Of the first query that the soil got for it.
    uint32_t substeps = 1;
    std::string request;
    std::string response;
  };

  ClientBody();

  // Applies the rules for repeated queries, and calls `solve` with the soil's id. A failure changes
  // nothing. If `steps`, `solve` may take the soil through several substeps and attempts.
  absl::Status InSequence(const QueryId& id, const google::protobuf::Message& request,
                          google::protobuf::Message& response, bool steps,
                          absl::FunctionRef<absl::Status(const QueryId&)> solve);

  SoilSlot soil_;
  std::unique_ptr<Mirror> mirror_;
  QuerySequencer sequencer_;
  std::optional<Exchange> last_;
  RoverState committed_;  // Before the last exchange.
  RoverState before_call_;
  std::vector<WheelState> wheels_;
};

}  // namespace rodasolo
