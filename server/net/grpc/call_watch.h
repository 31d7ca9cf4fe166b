#pragma once

#include <stop_token>

#include "boundary/soil.h"
#include "net/grpc/repeater.h"

namespace rodasolo {

// While it lives, a thread of its own requests a stop once the call is cancelled.
class CallWatch {
 public:
  explicit CallWatch(const Call& call)
      : watch_(kCancelPoll, [this, &call] {
          if (call.cancelled()) unwanted_.request_stop();
        }) {}

  const std::stop_source& unwanted() const { return unwanted_; }

 private:
  std::stop_source unwanted_;
  Repeater watch_;
};

// Runs queries of a soil. One that computes for long learns when the call is cancelled, which
// costs a thread.
template <typename Work>
absl::Status WhileWanted(const Call& call, SoilLatency pace, const Work& work) {
  if (pace != SoilLatency::kLongRunning) return work(std::stop_token());
  const CallWatch watch(call);
  return work(watch.unwanted().get_token());
}

}  // namespace rodasolo
