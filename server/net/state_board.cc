#include "net/state_board.h"

#include <algorithm>

namespace rodasolo {

void StateBoard::Post(Posting posting) {
  {
    const std::lock_guard lock(mutex_);
    latest_.swap(posting);
  }
  posted_.notify_all();
}

void StateBoard::PostOnDemand(std::function<Posting()> make) {
  Posting earlier;
  {
    const std::lock_guard lock(mutex_);
    latest_.swap(earlier);
    make_.swap(make);
  }
  posted_.notify_all();
}

const Posting& StateBoard::Made() const {
  if (latest_ == nullptr && make_) latest_ = make_();
  return latest_;
}

double StateBoard::FactorNow(const Posting& posting) const {
  const double posted = posting->info().real_time_factor();
  return posted == 0 ? 0 : std::min(posted, stalled_factor_().value_or(posted));
}

Posting StateBoard::WithFactorNow(const Posting& posting) const {
  const double factor = FactorNow(posting);
  if (factor == posting->info().real_time_factor()) return posting;
  auto copy = std::make_shared<v1::WatchResponse>(*posting);
  copy->mutable_info()->set_real_time_factor(factor);
  return copy;
}

Posting StateBoard::Latest() const {
  std::unique_lock lock(mutex_);
  const Posting latest = Made();
  lock.unlock();
  return WithFactorNow(latest);
}

v1::SimulationInfo StateBoard::Info() const {
  std::unique_lock lock(mutex_);
  const Posting latest = Made();
  lock.unlock();
  v1::SimulationInfo info = latest->info();
  info.set_real_time_factor(FactorNow(latest));
  return info;
}

void StateBoard::Watch(const Call& call, double max_rate, const Sender<v1::WatchResponse>& send) {
  const WallClock::duration period = WallDuration(1 / max_rate);
  constexpr double kMarkedFall = 0.75;
  Posting sent;
  double sent_factor = 0;
  WallClock::time_point due = WallClock::now();
  while (!call.cancelled()) {
    std::unique_lock lock(mutex_);
    const WallClock::time_point poll = WallClock::now() + kCancelPoll;
    closing_.wait_until(lock, std::min(due, poll), [this] { return closed_; });
    const auto is_new = [&] { return latest_ == nullptr || latest_ != sent; };
    posted_.wait_until(lock, poll, [&] { return closed_ || is_new(); });
    if (closed_ && !is_new()) return;
    const WallClock::time_point now = WallClock::now();
    if (!closed_ && (now < due || (!is_new() && FactorNow(sent) >= kMarkedFall * sent_factor))) {
      continue;
    }
    sent = Made();
    lock.unlock();
    // Counting from the last due time, a late wake does not lower the rate.
    due = (now < due + period / 2 ? due : now) + period;
    const Posting shown = WithFactorNow(sent);
    sent_factor = shown->info().real_time_factor();
    if (!send(*shown)) return;
  }
}

void StateBoard::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  posted_.notify_all();
  closing_.notify_all();
}

}  // namespace rodasolo
