#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "service/call/call.h"

namespace rodasolo {

// Enforces a deadline on each of many short operations that may block. Its thread wakes about once
// per timeout, however many operations there are, so arming costs only an uncontended lock.
class Watchdog {
 public:
  // `on_timeout` runs on the watchdog's thread, and never after Disarm has returned.
  Watchdog(double timeout, std::function<void()> on_timeout);

  // Returns a ticket for Disarm. After a timeout, it may be armed again before that Disarm.
  uint64_t Arm();

  // Returns whether it timed out.
  bool Disarm(uint64_t ticket);

 private:
  void Run(const std::stop_token& stop);

  const WallClock::duration timeout_;
  const std::function<void()> on_timeout_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::optional<WallClock::time_point> deadline_;
  uint64_t ticket_ = 0;  // The deadline's.
  bool parked_ = false;  // The thread is waiting with no deadline.
  std::jthread thread_;
};

}  // namespace rodasolo
