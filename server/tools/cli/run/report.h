#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "service/call/call.h"
#include "tools/cli/run/csv.h"
#include "tools/cli/run/summary.h"

namespace rodasolo::cli {

// The CSV and the summary, of a run or of its replay.
class RunReport {
 public:
  RunReport(std::function<void(v1::SimulationState*)> read, const v1::Scenario& scenario)
      : read_(std::move(read)), scenario_(scenario), rate_(scenario.rate()) {}

  // `csv` is a path, "-" or empty, and its kept bytes hold the steps before this one. The clock
  // starts here.
  absl::Status Begin(const std::string& csv, uint64_t kept_bytes = 0);

  // `step` is the number of steps completed.
  absl::Status OnStep(uint64_t step);
  // After a reset or a restore.
  absl::Status OnJump();

  absl::Status Sync() { return csv_ ? csv_->Sync() : absl::OkStatus(); }

  absl::Status End();

  // Prints the summary and then `more`: on stdout, or on stderr if the CSV uses stdout.
  void Print(const std::string& soil, const std::string& more = "");

  uint64_t steps() const { return steps_; }

 private:
  std::function<void(v1::SimulationState*)> read_;
  const v1::Scenario& scenario_;
  double rate_;
  uint64_t sample_every_ = 0;   // Steps.
  bool has_colliders_ = false;  // Contacts are then sampled at every step, to catch impacts.
  std::optional<RunCsv> csv_;
  bool csv_on_stdout_ = false;
  RunSummary summary_;
  v1::SimulationState state_;
  uint64_t steps_ = 0;
  WallClock::time_point start_;
  double wall_seconds_ = 0;
};

// Reports the interruption on stderr, and returns the exit code.
int Interrupted(int signal, uint64_t step);

}  // namespace rodasolo::cli
