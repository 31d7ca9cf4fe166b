#include "net/metronome.h"

namespace rodasolo {
namespace {

// A stall up to this long is made up for. After a longer one, the simulation just runs late, since
// a driver cannot steer through a burst of steps.
constexpr std::chrono::milliseconds kLongestCatchUp{100};

constexpr double kRateWindow = 1;  // s.

}  // namespace

Metronome::~Metronome() {
  {
    const std::lock_guard lock(mutex_);
    done_ = true;
  }
  changed_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Metronome::Start(double beats_per_second) {
  const std::lock_guard lock(mutex_);
  if (!thread_.joinable()) thread_ = std::thread([this] { Run(); });
  const double period = std::min(1 / beats_per_second, 1e8);
  if (period_ == period) return;
  period_ = period;
  origin_ = window_start_ = last_beat_ = WallClock::now();
  beats_ = window_beats_ = 0;
  window_was_full_ = false;
  changed_.notify_one();
}

void Metronome::Stop() {
  const std::lock_guard lock(mutex_);
  period_.reset();
  measured_rate_ = 0;
}

bool Metronome::running() const {
  const std::lock_guard lock(mutex_);
  return period_.has_value();
}

WallClock::time_point Metronome::Due() const {
  return origin_ + WallDuration(period_.value_or(0) * static_cast<double>(beats_ + 1));
}

bool Metronome::TakeBeat() {
  const std::lock_guard lock(mutex_);
  const WallClock::time_point now = WallClock::now();
  if (!period_ || now < Due()) return false;
  if (now - Due() > kLongestCatchUp) {
    origin_ = now;
    beats_ = 0;
  } else {
    ++beats_;
  }

  last_beat_ = now;
  const double window = SecondsSince(window_start_);
  ++window_beats_;
  if (window >= kRateWindow || !window_was_full_) {
    measured_rate_ = static_cast<double>(window_beats_) / std::max(window, 1e-9);
  }
  if (window >= kRateWindow) {
    window_start_ = now;
    window_beats_ = 0;
    window_was_full_ = true;
  }
  return true;
}

double Metronome::MeasuredRate() const {
  const std::lock_guard lock(mutex_);
  return measured_rate_;
}

std::optional<double> Metronome::StalledRate() const {
  constexpr double kStall = 0.25;  // s.
  const std::lock_guard lock(mutex_);
  const double waited = SecondsSince(last_beat_);
  if (!period_ || waited - *period_ < kStall) return std::nullopt;
  // The stall fills more and more of the window. A step that is merely slower than the window may
  // end at any moment, so the rate never falls below one beat in the time waited.
  const double left = 1 - (waited - *period_) / kRateWindow;
  return std::max(measured_rate_ * left, 1 / waited);
}

void Metronome::Run() {
  std::unique_lock lock(mutex_);
  while (!done_) {
    if (!period_) {
      changed_.wait(lock);
    } else if (WallClock::now() < Due()) {
      changed_.wait_until(lock, Due());
    } else {
      lock.unlock();
      tick_();
      lock.lock();
    }
  }
}

}  // namespace rodasolo
