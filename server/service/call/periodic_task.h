#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

#include "service/call/call.h"

namespace rodasolo {

// Returns false if a stop is requested first.
inline bool SleepFor(WallClock::duration time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

// Calls a function periodically on a background thread, until it is destroyed.
class PeriodicTask {
 public:
  PeriodicTask(WallClock::duration period, std::function<void()> work)
      : thread_([period, work = std::move(work)](const std::stop_token& stop) {
          while (SleepFor(period, stop)) work();
        }) {}

 private:
  std::jthread thread_;
};

}  // namespace rodasolo
