#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "absl/functional/function_ref.h"
#include "boundary/soil.h"
#include "io/wire/chunks.h"
#include "io/wire/setup.h"
#include "net/grpc/security.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"
#include "service/call/call.h"

namespace rodasolo {

class AttachedSolvers;

// Handles one message of a reply. An error ends the call with that status.
template <typename Message>
using PartHandler = std::function<absl::Status(const Message&)>;

using AnswerHandler = absl::FunctionRef<void(const v1::QueryWheelContactResponse&)>;

// The transport for WheelContactService's calls to one solver. The remote soil decides timeouts,
// retries and what a failure means. Errors come unchanged from the solver or the network. Times are
// in seconds.
class SolverLink {
 public:
  virtual ~SolverLink() = default;

  // Waits for the solver. Call it before the first call, and after one that was UNAVAILABLE.
  virtual bool Connect(double timeout) = 0;

  // Why Connect failed, and the fix. It continues a sentence that starts "soil NAME ".
  virtual std::string WhyAbsent(double timeout) const = 0;

  // Adds the fix to a call's error, if a setting of this link may have caused it.
  virtual absl::Status Explain(const absl::Status& status) const { return status; }

  // `shapes_requested` if the solver answered the last one with `send_shapes`.
  virtual absl::StatusOr<v1::SetUpResponse> SetUp(const SoilSetup& setup, bool shapes_requested,
                                                  double timeout) = 0;

  // Uses the link's query timeout, and calls `take` only on success.
  virtual absl::Status Query(const ContactQuery& query, const std::string& simulation,
                             AnswerHandler take) = 0;

  virtual absl::Status Save(const v1::SaveSoilRequest& request, double timeout,
                            const PartHandler<v1::SaveSoilResponse>& take) = 0;

  virtual absl::Status Restore(const std::string& simulation, uint64_t epoch,
                               const std::string& saved, double timeout) = 0;

  virtual absl::Status GetDeformation(const v1::GetDeformationRequest& request, double timeout,
                                      const PartHandler<v1::GetDeformationResponse>& take) = 0;

  // It needs no Connect, and works after a stop.
  virtual absl::Status TearDown(const v1::TearDownRequest& request, double timeout) = 0;

  // Whether queries go by StreamWheelContact. Absent on a link that has no such choice.
  virtual std::optional<bool> Streams() const { return std::nullopt; }
};

// A link that calls the solver. `stop` fails every call.
std::unique_ptr<SolverLink> DialSolver(const Address& address, const Security& security,
                                       int max_message_bytes, double query_timeout,
                                       std::stop_token stop);

// A link to whichever solver has dialled in under that name.
std::unique_ptr<SolverLink> AwaitSolver(std::shared_ptr<AttachedSolvers> solvers, std::string name,
                                        double query_timeout, std::stop_token stop);

// Sends a set-up as one message or more. Returns false as soon as `send` does.
inline bool SendSetupParts(const SoilSetup& setup, bool shapes_requested,
                           const std::function<bool(const v1::SetUpRequest&)>& send) {
  v1::SetUpRequest part;
  std::string shapes;
  if (shapes_requested) {
    shapes = ToProtoWithShapesApart(setup, part.mutable_setup());
  } else {
    ToProto(setup, part.mutable_setup());
  }
  const auto send_piece = [&](std::string_view piece, bool /*more*/) {
    part.mutable_shapes()->assign(piece);
    return Sent(send(part));
  };
  return send(part) && ForEachChunk(shapes, send_piece).ok() &&
         SendHeights(setup.surface, part.mutable_heights(), [&] { return send(part); });
}

// Sends a saved state as one message or more, until `send` returns false.
inline void SendSavedState(
    const std::string& simulation, uint64_t epoch, const std::string& saved,
    const std::function<bool(const v1::RestoreSoilRequest&, bool more)>& send) {
  v1::RestoreSoilRequest part;
  part.set_simulation(simulation);
  part.set_epoch(epoch);
  const auto send_piece = [&](std::string_view piece, bool more) {
    part.mutable_data()->assign(piece);
    return Sent(send(part, more));
  };
  // The first message names the simulation, so even an empty state needs one. A failed send shows
  // in the reply.
  (saved.empty() ? send_piece(saved, false) : ForEachChunk(saved, send_piece)).IgnoreError();
}

}  // namespace rodasolo
