#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "net/grpc/call.h"
#include "tools/cli/run_csv.h"
#include "tools/cli/run_summary.h"

namespace rodasolo::cli {

// The CSV and the summary, of a run or of its replay.
class RunReport {
 public:
  using StateReader = std::function<void(v1::SimulationState*)>;

  // `csv` is a path, "-" or empty, and its kept bytes hold the steps before this one. The clock
  // starts here.
  static absl::StatusOr<RunReport> Begin(StateReader read, double rate, const std::string& csv,
                                         uint64_t kept_bytes = 0);

  // `step` counts those done.
  absl::Status Stepped(uint64_t step);
  // After a reset or a restore.
  absl::Status Jumped();

  // Waits until the CSV's rows so far are on the disk.
  absl::Status Sync() { return csv_ ? csv_->Sync() : absl::OkStatus(); }

  // Stops the clock, and closes the CSV.
  absl::Status End();

  // The summary, then `more`: on stdout, unless the CSV is.
  void Print(const std::string& soil, const std::string& more = "");

  uint64_t steps() const { return steps_; }

 private:
  RunReport() = default;

  StateReader read_;
  double rate_ = 0;
  uint64_t sample_every_ = 0;  // Steps.
  std::optional<RunCsv> csv_;
  bool csv_on_stdout_ = false;
  RunSummary summary_;
  v1::SimulationState state_;
  uint64_t steps_ = 0;
  WallClock::time_point start_;
  double wall_seconds_ = 0;
};

// Says so on stderr, and gives the exit code.
int Interrupted(int signal, uint64_t step);

}  // namespace rodasolo::cli
