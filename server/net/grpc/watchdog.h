#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "net/grpc/call.h"

namespace rodasolo {

// A deadline for each of many short pieces of work that may block. Its thread wakes about once per
// timeout, however many pass, so arming it costs only an uncontended lock.
class Watchdog {
 public:
  // `bite` runs on the watchdog's thread, and never after Disarm has returned.
  Watchdog(double timeout, std::function<void()> bite);
  ~Watchdog();

  // Gives a ticket for Disarm. After a bite it may be armed again before that.
  uint64_t Arm();

  // Whether it bit.
  bool Disarm(uint64_t ticket);

 private:
  void Run();

  const WallClock::duration timeout_;
  const std::function<void()> bite_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::optional<WallClock::time_point> deadline_;
  uint64_t ticket_ = 0;  // The deadline's.
  bool parked_ = false;  // The thread sleeps with no time to wake.
  bool done_ = false;
  std::thread thread_;
};

}  // namespace rodasolo
