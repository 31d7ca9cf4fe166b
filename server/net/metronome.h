#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "net/grpc/call.h"

namespace rodasolo {

// Says when each step of a paced simulation is due. Any thread may call it.
class Metronome {
 public:
  // `tick` runs on the metronome's own thread, again and again for as long as a beat is due.
  explicit Metronome(std::function<void()> tick) : tick_(std::move(tick)) {}
  ~Metronome();

  // The first beat is due one period from now.
  void Start(double beats_per_second);
  void Stop();
  bool running() const;

  // Whether a beat is due; if so, it is taken.
  bool TakeBeat();

  // Beats a second that it has lately reached; 0 when stopped, and until the first.
  double MeasuredRate() const;
  // While a beat is long overdue: what that rate has fallen to.
  std::optional<double> StalledRate() const;

 private:
  WallClock::time_point Due() const;
  void Run();

  const std::function<void()> tick_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  bool done_ = false;
  std::optional<double> period_;  // s; absent when stopped.
  WallClock::time_point origin_;  // Beats are counted from here, so that errors do not add up.
  uint64_t beats_ = 0;
  WallClock::time_point last_beat_;
  WallClock::time_point window_start_;  // Of the measurement.
  uint64_t window_beats_ = 0;
  bool window_was_full_ = false;
  double measured_rate_ = 0;
  std::thread thread_;  // It starts with the first Start.
};

}  // namespace rodasolo
