#include "service/call/watchdog.h"

#include <utility>

namespace rodasolo {

Watchdog::Watchdog(double timeout, std::function<void()> on_timeout)
    : timeout_(WallDuration(timeout)),
      on_timeout_(std::move(on_timeout)),
      thread_(std::bind_front(&Watchdog::Run, this)) {}

uint64_t Watchdog::Arm() {
  const std::lock_guard lock(mutex_);
  deadline_ = WallClock::now() + timeout_;
  // A thread that is not parked waits for an earlier deadline, and will then find this one.
  if (std::exchange(parked_, false)) wake_.notify_one();
  return ++ticket_;
}

bool Watchdog::Disarm(uint64_t ticket) {
  const std::lock_guard lock(mutex_);
  return ticket != ticket_ || !std::exchange(deadline_, std::nullopt);
}

void Watchdog::Run(const std::stop_token& stop) {
  const auto never = [] { return false; };
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    if (!deadline_) {
      parked_ = true;
      wake_.wait(lock, stop, [this] { return !parked_; });
      // If it parked again immediately, a stream faster than this thread would wake it every time.
      if (!deadline_) wake_.wait_for(lock, stop, timeout_, never);
    } else if (const WallClock::time_point deadline = *deadline_; WallClock::now() < deadline) {
      wake_.wait_until(lock, stop, deadline, never);
    } else {
      deadline_.reset();
      on_timeout_();
    }
  }
}

}  // namespace rodasolo
