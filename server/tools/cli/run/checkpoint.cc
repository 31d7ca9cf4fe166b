#include "tools/cli/run/checkpoint.h"

#include "base/error.h"

namespace rodasolo::cli {

absl::Status RunCheckpoint::Prepare(bool may_replace) {
  if (path_.empty()) return absl::OkStatus();
  RODASOLO_RETURN_IF_ERROR(CheckReplaceable(path_));
  RODASOLO_ASSIGN_OR_RETURN(snapshot_, simulation_.TakeSnapshot());
  if (may_replace || !IsSavedFile(path_)) return absl::OkStatus();

  const absl::StatusOr<Snapshot> existing = LoadSnapshotFile(path_, ResourceLimits::Unlimited());
  if (!existing.ok()) {
    return Invalid("--save would replace a file that may be needed (", existing.status().message(),
                   "); choose another, or add --force");
  }
  const uint64_t step = existing->state.step();
  if (step <= simulation_.step()) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      path_, " holds step ", step, ", and this run starts at step ", simulation_.step(),
      ". To go on from there, give ", path_,
      " in place of the scenario; to start again, choose another --save, or add --force"));
}

absl::Status RunCheckpoint::Save() {
  tried_at_ = WallClock::now();
  if (path_.empty()) return absl::OkStatus();
  if (!snapshot_) {
    RODASOLO_ASSIGN_OR_RETURN(snapshot_, simulation_.TakeSnapshot());
  }
  RODASOLO_RETURN_IF_ERROR(SaveSnapshotFile(*std::exchange(snapshot_, std::nullopt), path_));
  tried_at_ = WallClock::now();
  return absl::OkStatus();
}

std::string RunCheckpoint::Summary() const {
  if (path_.empty()) return "";
  return absl::StrCat("saved step ", simulation_.step(), " in ", path_, "\n");
}

}  // namespace rodasolo::cli
