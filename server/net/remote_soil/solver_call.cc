#include "net/remote_soil/solver_call.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "service/call/call.h"

namespace rodasolo {

absl::Status SolverCall::Describe(const absl::Status& status, const std::stop_token& stop) const {
  if (status.ok()) return status;
  if (stop.stop_requested()) return absl::CancelledError("was cancelled");
  if (absl::IsDeadlineExceeded(status)) {
    return absl::DeadlineExceededError(absl::StrCat("did not ", action, " within ", timeout,
                                                    " s (if it is only slow, raise soil.remote.",
                                                    setting, ")"));
  }
  const std::string text = SendableMessage(status);  // It may be stored in a proto string.
  // A solver that shuts down cancels its open calls.
  if (absl::IsUnavailable(status) || absl::IsCancelled(status)) {
    return absl::UnavailableError(absl::StrCat("went away (", text, ")"));
  }
  return {status.code(), "failed: " + text};
}

absl::Status AsSoilError(const absl::Status& status) {
  const bool keeps_code = status.ok() || absl::IsUnavailable(status) || absl::IsCancelled(status) ||
                          absl::IsDeadlineExceeded(status) || absl::IsDataLoss(status);
  return keeps_code ? status : absl::InternalError(status.message());
}

}  // namespace rodasolo
