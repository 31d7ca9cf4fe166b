#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

#include "net/grpc/call.h"

namespace rodasolo {

// False if a stop is requested first.
inline bool Rest(WallClock::duration time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

// Calls a function after each period, from a thread of its own, for as long as it lives.
class Repeater {
 public:
  Repeater(WallClock::duration period, std::function<void()> work)
      : thread_([period, work = std::move(work)](const std::stop_token& stop) {
          while (Rest(period, stop)) work();
        }) {}

 private:
  std::jthread thread_;
};

}  // namespace rodasolo
