#include "service/simulation/real_time_pacer.h"

namespace rodasolo {
namespace {

// The pacer catches up after a stall up to this long. After a longer one the simulation just runs
// late, since a driver cannot steer through a burst of steps.
constexpr std::chrono::milliseconds kMaxCatchUp{100};

constexpr double kRateWindow = 1;  // Seconds.

}  // namespace

void RealTimePacer::Start(double steps_per_second) {
  const std::lock_guard lock(mutex_);
  if (!thread_.joinable()) thread_ = std::jthread(std::bind_front(&RealTimePacer::Run, this));
  const double period = std::min(1 / steps_per_second, 1e8);
  if (period_ == period) return;
  period_ = period;
  origin_ = window_start_ = last_step_ = WallClock::now();
  steps_ = window_steps_ = 0;
  window_was_full_ = false;
  changed_.notify_one();
}

void RealTimePacer::Stop() {
  const std::lock_guard lock(mutex_);
  period_.reset();
  measured_rate_ = 0;
}

bool RealTimePacer::running() const {
  const std::lock_guard lock(mutex_);
  return period_.has_value();
}

WallClock::time_point RealTimePacer::Due() const {
  return origin_ + WallDuration(period_.value_or(0) * static_cast<double>(steps_ + 1));
}

bool RealTimePacer::TakeDueStep() {
  const std::lock_guard lock(mutex_);
  const WallClock::time_point now = WallClock::now();
  if (!period_ || now < Due()) return false;
  if (now - Due() > kMaxCatchUp) {
    origin_ = now;
    steps_ = 0;
  } else {
    ++steps_;
  }

  last_step_ = now;
  const double window = SecondsSince(window_start_);
  ++window_steps_;
  if (window >= kRateWindow || !window_was_full_) {
    measured_rate_ = static_cast<double>(window_steps_) / std::max(window, 1e-9);
  }
  if (window >= kRateWindow) {
    window_start_ = now;
    window_steps_ = 0;
    window_was_full_ = true;
  }
  return true;
}

double RealTimePacer::MeasuredRate() const {
  const std::lock_guard lock(mutex_);
  return measured_rate_;
}

std::optional<double> RealTimePacer::StalledRate() const {
  constexpr double kStall = 0.25;  // Seconds.
  const std::lock_guard lock(mutex_);
  const double waited = SecondsSince(last_step_);
  if (!period_ || waited - *period_ < kStall) return std::nullopt;
  // The stall fills a growing fraction of the window. A step that is merely slower than the window
  // may end at any moment, so the rate never falls below one step in the time waited.
  const double left = 1 - (waited - *period_) / kRateWindow;
  return std::max(measured_rate_ * left, 1 / waited);
}

void RealTimePacer::Run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    if (!period_) {
      changed_.wait(lock, stop, [this] { return period_.has_value(); });
    } else if (const WallClock::time_point due = Due(); WallClock::now() < due) {
      changed_.wait_until(lock, stop, due, [&] { return Due() != due; });
    } else {
      lock.unlock();
      on_due_();
      lock.lock();
    }
  }
}

}  // namespace rodasolo
