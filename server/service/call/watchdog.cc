#include "service/call/watchdog.h"

#include <utility>

namespace rodasolo {

Watchdog::Watchdog(double timeout, std::function<void()> on_timeout)
    : timeout_(WallDuration(timeout)),
      on_timeout_(std::move(on_timeout)),
      thread_([this] { Run(); }) {}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    done_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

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

void Watchdog::Run() {
  std::unique_lock lock(mutex_);
  while (!done_) {
    if (!deadline_) {
      parked_ = true;
      wake_.wait(lock, [this] { return !parked_ || done_; });
      // If it parked again immediately, a stream faster than this thread would wake it every time.
      if (!deadline_ && !done_) wake_.wait_for(lock, timeout_);
    } else if (const WallClock::time_point deadline = *deadline_; WallClock::now() < deadline) {
      wake_.wait_until(lock, deadline);
    } else {
      deadline_.reset();
      on_timeout_();
    }
  }
}

}  // namespace rodasolo
