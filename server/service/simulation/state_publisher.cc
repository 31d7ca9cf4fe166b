#include "service/simulation/state_publisher.h"

#include <algorithm>

namespace rodasolo {

void StatePublisher::Replace(PublishedState state, std::function<PublishedState()> make) {
  {
    const std::lock_guard lock(mutex_);
    latest_.swap(state);  // The old one is destroyed outside the lock.
    make_.swap(make);
  }
  published_.notify_all();
}

const PublishedState& StatePublisher::Materialize() const {
  if (latest_ == nullptr && make_) latest_ = make_();
  return latest_;
}

double StatePublisher::FactorNow(const PublishedState& published) const {
  const double reported = published->info().real_time_factor();
  return reported == 0 ? 0 : std::min(reported, stalled_factor_().value_or(reported));
}

PublishedState StatePublisher::WithFactorNow(const PublishedState& published) const {
  const double factor = FactorNow(published);
  if (factor == published->info().real_time_factor()) return published;
  auto copy = std::make_shared<v1::WatchResponse>(*published);
  copy->mutable_info()->set_real_time_factor(factor);
  return copy;
}

PublishedState StatePublisher::Current() const {
  const std::lock_guard lock(mutex_);
  return Materialize();
}

v1::SimulationInfo StatePublisher::Info() const {
  const PublishedState latest = Current();
  v1::SimulationInfo info = latest->info();
  info.set_real_time_factor(FactorNow(latest));
  return info;
}

void StatePublisher::Watch(const Call& call, double max_rate,
                           const Sender<v1::WatchResponse>& send) {
  const WallClock::duration period = WallDuration(1 / max_rate);
  constexpr double kMarkedFall = 0.75;
  PublishedState sent;
  double sent_factor = 0;
  WallClock::time_point due = WallClock::now();
  while (!call.cancelled()) {
    std::unique_lock lock(mutex_);
    const WallClock::time_point poll = WallClock::now() + kCancelPoll;
    closing_.wait_until(lock, std::min(due, poll), [this] { return closed_; });
    const auto is_new = [&] { return latest_ == nullptr || latest_ != sent; };
    published_.wait_until(lock, poll, [&] { return closed_ || is_new(); });
    if (closed_ && !is_new()) return;
    const WallClock::time_point now = WallClock::now();
    if (!closed_ && (now < due || (!is_new() && FactorNow(sent) >= kMarkedFall * sent_factor))) {
      continue;
    }
    sent = Materialize();
    lock.unlock();
    // Counting from the last due time keeps a late wake-up from lowering the rate.
    due = (now < due + period / 2 ? due : now) + period;
    const PublishedState shown = WithFactorNow(sent);
    sent_factor = shown->info().real_time_factor();
    if (!send(*shown)) return;
  }
}

void StatePublisher::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  published_.notify_all();
  closing_.notify_all();
}

}  // namespace rodasolo
