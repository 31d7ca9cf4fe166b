#include "net/grpc/gate.h"

#include "base/error.h"
#include "net/grpc/call.h"

namespace rodasolo {

Gate::Gate(uint64_t max_calls)
    : calls_(max_calls, absl::StrCat("this server has room for ", max_calls,
                                     " open calls; end one, or start it with a higher "
                                     "--max-calls")) {}

absl::Status Gate::Pass(const char* method, const absl::Status& authentication,
                        const std::function<absl::Status()>& handler) {
  const WallClock::time_point start = WallClock::now();
  absl::Status status = Guarded([&]() -> absl::Status {
    RODASOLO_RETURN_IF_ERROR(authentication);
    RODASOLO_ASSIGN_OR_RETURN(const Quota::Share place, calls_.Take());
    return handler();
  });
  if (status == WouldWait()) return status;  // It comes again, unhurried.
  const double seconds = SecondsSince(start);

  const std::lock_guard lock(mutex_);
  Tally& tally = tallies_[method];
  ++tally.outcomes[status.code()];
  ++tally.calls;
  tally.seconds += seconds;
  for (size_t i = 0; i < kDurations.size(); ++i) tally.within[i] += seconds <= kDurations[i];
  return status;
}

std::map<std::string, Gate::Tally> Gate::Tallies() const {
  const std::lock_guard lock(mutex_);
  return tallies_;
}

}  // namespace rodasolo
