// The snapshot that `rodasolo run --save` keeps up to date.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "net/rpc/call.h"
#include "sim/simulation.h"

namespace rodasolo::cli {

class Checkpoint {
 public:
  // An empty path saves nothing. The interval is in seconds of wall time.
  Checkpoint(Simulation& simulation, std::string path, double interval)
      : simulation_(simulation), path_(std::move(path)), interval_(interval) {}

  // Finds out now, and not after the run, whether it can be saved, and whether that would replace a
  // later step, unless it may. It changes no file.
  absl::Status Check(uint64_t last_step, bool may_replace);

  bool IsDue() const { return !path_.empty() && SecondsSince(tried_at_) >= interval_; }
  absl::Status Save();

  // A line for the summary, after Save; or nothing, if there is no file.
  std::string InWords() const;

 private:
  Simulation& simulation_;
  const std::string path_;
  const double interval_;
  WallClock::time_point tried_at_ = WallClock::now();
  uint64_t kept_step_ = 0;  // The file holds this step of the same run, so no earlier one is saved.
};

}  // namespace rodasolo::cli
