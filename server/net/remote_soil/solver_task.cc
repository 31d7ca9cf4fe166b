#include "net/remote_soil/solver_task.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "net/grpc/call.h"

namespace rodasolo {

absl::Status SolverTask::Worded(const absl::Status& status, const std::stop_token& stop) const {
  if (status.ok()) return status;
  if (stop.stop_requested()) return absl::CancelledError("was cancelled");
  if (absl::IsDeadlineExceeded(status)) {
    return absl::DeadlineExceededError(absl::StrCat("did not ", words, " within ", timeout,
                                                    " s (if it is only slow, raise soil.remote.",
                                                    setting, ")"));
  }
  const std::string told = SendableMessage(status);  // They may end up in a state.
  // A solver that shuts down cancels its open calls.
  if (absl::IsUnavailable(status) || absl::IsCancelled(status)) {
    return absl::UnavailableError(absl::StrCat("went away (", told, ")"));
  }
  return {status.code(), "failed: " + told};
}

absl::Status AsSoilError(const absl::Status& status) {
  const bool keeps_code = status.ok() || absl::IsUnavailable(status) || absl::IsCancelled(status) ||
                          absl::IsDeadlineExceeded(status) || absl::IsDataLoss(status);
  return keeps_code ? status : absl::InternalError(status.message());
}

}  // namespace rodasolo
