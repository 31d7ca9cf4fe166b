#include "net/grpc/spin.h"

#include <algorithm>
#include <mutex>
#include <thread>

#include "base/machine.h"
#include "net/grpc/call.h"

namespace rodasolo {

void Spin::Until(absl::FunctionRef<bool()> arrived) {
  if (rest_ > 0) {
    --rest_;
    return;
  }
  static std::mutex one_at_a_time;
  const std::unique_lock turn(one_at_a_time, std::try_to_lock);
  if (!turn.owns_lock() || ComputeThreads() < 2) return;

  const WallClock::time_point start = WallClock::now();
  while (!arrived()) {
    std::this_thread::yield();
    if (SecondsSince(start) > kLongest) {
      rest_ = next_rest_;
      next_rest_ = std::min(2 * next_rest_, kLongestRest);
      return;
    }
  }
  next_rest_ -= (next_rest_ + 6) / 8;  // Down to 1.
}

}  // namespace rodasolo
