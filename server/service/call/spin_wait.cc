#include "service/call/spin_wait.h"

#include <algorithm>
#include <mutex>
#include <thread>

#include "base/machine.h"
#include "service/call/call.h"

namespace rodasolo {

void SpinWait::Until(absl::FunctionRef<bool()> arrived) {
  if (backoff_ > 0) {
    --backoff_;
    return;
  }
  static std::mutex one_at_a_time;
  const std::unique_lock lock(one_at_a_time, std::try_to_lock);
  if (!lock.owns_lock() || ComputeThreads() < 2) return;

  const WallClock::time_point start = WallClock::now();
  while (!arrived()) {
    std::this_thread::yield();
    if (SecondsSince(start) > kMaxSeconds) {
      backoff_ = next_backoff_;
      next_backoff_ = std::min(2 * next_backoff_, kMaxBackoff);
      return;
    }
  }
  next_backoff_ -= (next_backoff_ + 6) / 8;  // Down to 1.
}

}  // namespace rodasolo
