// The snapshot that `rodasolo run --save` keeps up to date.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "net/grpc/call.h"
#include "sim/simulation.h"

namespace rodasolo::cli {

class Checkpoint {
 public:
  // An empty path saves nothing. The interval is in seconds of wall time.
  Checkpoint(Simulation& simulation, std::string path, double interval)
      : simulation_(simulation), path_(std::move(path)), interval_(interval) {}

  // Finds out now, and not after the run, whether it can be saved, and whether that would replace a
  // later step, unless it may. It changes no file.
  absl::Status Check(bool may_replace);

  // It is at the start too, so that a run can be resumed however soon it is killed.
  bool IsDue() const {
    return !path_.empty() && (!tried_at_ || SecondsSince(*tried_at_) >= interval_);
  }
  absl::Status Save();

  // A line for the summary, after Save; or nothing, if there is no file.
  std::string InWords() const;

 private:
  Simulation& simulation_;
  const std::string path_;
  const double interval_;
  std::optional<WallClock::time_point> tried_at_;
};

}  // namespace rodasolo::cli
