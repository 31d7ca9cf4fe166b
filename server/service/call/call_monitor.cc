#include "service/call/call_monitor.h"

#include "base/error.h"
#include "service/call/call.h"

namespace rodasolo {

CallMonitor::CallMonitor(uint64_t max_calls)
    : calls_(max_calls, absl::StrCat("this server has room for ", max_calls,
                                     " open calls; end one, or start it with a higher "
                                     "--max-calls")) {}

absl::Status CallMonitor::Run(const char* method, const absl::Status& authentication,
                              const std::function<absl::Status()>& handler) {
  const WallClock::time_point start = WallClock::now();
  absl::Status status = CatchExceptions([&]() -> absl::Status {
    RODASOLO_RETURN_IF_ERROR(authentication);
    RODASOLO_ASSIGN_OR_RETURN(const Quota::Permit permit, calls_.Acquire());
    return handler();
  });
  if (status == WouldBlock()) return status;  // The blocking retry is counted instead.
  const double seconds = SecondsSince(start);

  const std::lock_guard lock(mutex_);
  MethodStats& stats = stats_[method];
  ++stats.outcomes[status.code()];
  ++stats.calls;
  stats.seconds += seconds;
  for (size_t i = 0; i < kBucketBounds.size(); ++i) stats.buckets[i] += seconds <= kBucketBounds[i];
  return status;
}

std::map<std::string, CallMonitor::MethodStats> CallMonitor::Stats() const {
  const std::lock_guard lock(mutex_);
  return stats_;
}

}  // namespace rodasolo
