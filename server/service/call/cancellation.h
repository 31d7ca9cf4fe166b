#pragma once

#include <stop_token>

#include "boundary/soil.h"
#include "service/call/periodic_task.h"

namespace rodasolo {

// Polls a call from a background thread, and requests a stop when it is cancelled.
class CancellationWatcher {
 public:
  explicit CancellationWatcher(const Call& call)
      : watch_(kCancelPoll, [this, &call] {
          if (call.cancelled()) source_.request_stop();
        }) {}

  const std::stop_source& source() const { return source_; }

 private:
  std::stop_source source_;
  PeriodicTask watch_;
};

// Runs soil queries. Only a long-running soil gets a live stop token, since that costs a thread.
template <typename Work>
absl::Status WithCancellation(const Call& call, SoilLatency latency, const Work& work) {
  if (latency != SoilLatency::kLongRunning) return work(std::stop_token());
  const CancellationWatcher watch(call);
  return work(watch.source().get_token());
}

}  // namespace rodasolo
