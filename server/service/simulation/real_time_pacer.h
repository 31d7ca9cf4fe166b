#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "service/call/call.h"

namespace rodasolo {

// Schedules the steps of a simulation that runs against the wall clock. Thread-safe.
class RealTimePacer {
 public:
  // `on_due` runs on the pacer's thread, repeatedly for as long as a step is due.
  explicit RealTimePacer(std::function<void()> on_due) : on_due_(std::move(on_due)) {}

  // The first step is due one period from now.
  void Start(double steps_per_second);
  void Stop();
  bool running() const;

  // If a step is due, consumes it and returns true.
  bool TakeDueStep();

  // The recent steps per second; 0 when stopped, and before the first step.
  double MeasuredRate() const;
  // The reduced rate while a step is long overdue, and otherwise nothing.
  std::optional<double> StalledRate() const;

 private:
  WallClock::time_point Due() const;
  void Run(const std::stop_token& stop);

  const std::function<void()> on_due_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<double> period_;  // Seconds; absent when stopped.
  WallClock::time_point origin_;  // Steps are counted from here, to avoid drift.
  uint64_t steps_ = 0;
  WallClock::time_point last_step_;
  WallClock::time_point window_start_;  // Of the measurement.
  uint64_t window_steps_ = 0;
  bool window_was_full_ = false;
  double measured_rate_ = 0;
  std::jthread thread_;  // It starts with the first Start.
};

}  // namespace rodasolo
