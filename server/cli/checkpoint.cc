#include "cli/checkpoint.h"

#include <google/protobuf/util/message_differencer.h>

#include "contact/status.h"
#include "sim/saved/snapshot.h"
#include "sim/saved/terrain_parts.h"

namespace rodasolo::cli {
namespace {

bool AreOfTheSameRun(const Snapshot& a, const Snapshot& b) {
  using google::protobuf::util::MessageDifferencer;
  return MessageDifferencer::Equals(*a.scenario, *b.scenario) &&
         MessageDifferencer::Equals(a.soil.soil(), b.soil.soil()) &&
         SameTerrain(*a.terrain, *b.terrain);
}

}  // namespace

absl::Status Checkpoint::Check(uint64_t last_step, bool may_replace) {
  if (path_.empty()) return absl::OkStatus();
  RODASOLO_RETURN_IF_ERROR(CheckReplaceable(path_));
  RODASOLO_ASSIGN_OR_RETURN(const Snapshot start, simulation_.TakeSnapshot());
  if (may_replace || !IsSavedFile(path_)) return absl::OkStatus();

  const absl::StatusOr<Snapshot> existing = LoadSnapshotFile(path_);
  if (!existing.ok()) {
    return Invalid("--save would replace a file that may be needed (", existing.status().message(),
                   "); choose another, or add --force");
  }
  const uint64_t step = existing->state.step();
  if (step <= simulation_.step()) return absl::OkStatus();
  // A run that came to its end may be repeated, as it is or after an edit.
  if (step == last_step) {
    if (AreOfTheSameRun(*existing, start)) kept_step_ = step;
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StrCat(
      path_, " holds step ", step, ", and this run starts at step ", simulation_.step(),
      ". To go on from there, give ", path_,
      " in place of the scenario; to start again, choose another --save, or add --force"));
}

absl::Status Checkpoint::Save() {
  tried_at_ = WallClock::now();
  if (path_.empty() || simulation_.step() < kept_step_) return absl::OkStatus();
  RODASOLO_ASSIGN_OR_RETURN(const Snapshot snapshot, simulation_.TakeSnapshot());
  RODASOLO_RETURN_IF_ERROR(SaveSnapshotFile(snapshot, path_));
  tried_at_ = WallClock::now();
  return absl::OkStatus();
}

std::string Checkpoint::InWords() const {
  if (path_.empty()) return "";
  return simulation_.step() < kept_step_
             ? absl::StrCat(path_, " keeps step ", kept_step_, " of the same run\n")
             : absl::StrCat("saved step ", simulation_.step(), " in ", path_, "\n");
}

}  // namespace rodasolo::cli
