// The snapshot that `rodasolo run --save` keeps up to date.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "io/snapshot/snapshot.h"
#include "service/call/call.h"
#include "sim/simulation.h"

namespace rodasolo::cli {

class RunCheckpoint {
 public:
  // An empty path saves nothing. The interval is in seconds of wall time.
  RunCheckpoint(Simulation& simulation, std::string path, double interval)
      : simulation_(simulation), path_(std::move(path)), interval_(interval) {}

  // Checks that the run can be saved and, unless `may_replace`, that the file holds no later step.
  // It writes nothing, and keeps its snapshot for the first Save, which must precede any step.
  absl::Status Prepare(bool may_replace);

  // A save is also due at the start, so that even a run that is killed early can be resumed.
  bool IsDue() const {
    return !path_.empty() && (!tried_at_ || SecondsSince(*tried_at_) >= interval_);
  }
  absl::Status Save();

  // A line for the summary, or "" if there is no file.
  std::string Summary() const;

 private:
  Simulation& simulation_;
  const std::string path_;
  const double interval_;
  std::optional<WallClock::time_point> tried_at_;
  std::optional<Snapshot> snapshot_;  // Taken, but not yet written.
};

}  // namespace rodasolo::cli
