#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "absl/functional/function_ref.h"
#include "boundary/soil.h"
#include "net/grpc/address.h"
#include "net/grpc/security.h"
#include "rodasolo/v1/soil.pb.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"

namespace rodasolo {

class AttachedSolvers;

// Takes one message of a reply. An error ends the call, and is its outcome.
template <typename Message>
using PartTaker = std::function<absl::Status(const Message&)>;

using AnswerTaker = absl::FunctionRef<void(const v1::QueryWheelContactResponse&)>;

// WheelContactService's calls to one solver. It only carries them: how long each may take, when to
// try again, and what a failure means are the remote soil's to say. An error has the code and the
// words that the solver or the network gave. Times are in seconds.
class SolverLink {
 public:
  virtual ~SolverLink() = default;

  // Waits for the solver. It comes before the first call, and after one that was UNAVAILABLE.
  virtual bool Connect(double timeout) = 0;

  // Why Connect failed, and the fix. It continues a sentence that starts "soil NAME ".
  virtual std::string WhyAbsent(double timeout) const = 0;

  // A call's outcome, with the fix added if a setting of this link caused it.
  virtual absl::Status Explain(const absl::Status& status) const { return status; }

  virtual absl::StatusOr<v1::SoilTraits> SetUp(const SoilSetup& setup, double timeout) = 0;

  // It has the timeout that the link was made with. It calls `take` only if it succeeds.
  virtual absl::Status Query(const ContactQuery& query, const std::string& simulation,
                             AnswerTaker take) = 0;

  virtual absl::Status Save(const v1::SaveSoilRequest& request, double timeout,
                            const PartTaker<v1::SaveSoilResponse>& take) = 0;

  virtual absl::Status Restore(const std::string& simulation, uint64_t epoch,
                               const std::string& saved, double timeout) = 0;

  virtual absl::Status GetDeformation(const v1::GetDeformationRequest& request, double timeout,
                                      const PartTaker<v1::GetDeformationResponse>& take) = 0;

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

// Sends a saved state as one message or more, until `send` returns false.
void SendSavedState(const std::string& simulation, uint64_t epoch, const std::string& saved,
                    const std::function<bool(const v1::RestoreSoilRequest&, bool more)>& send);

}  // namespace rodasolo
