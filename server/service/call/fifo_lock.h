#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/status/statusor.h"
#include "service/call/call.h"

namespace rodasolo {

// A lock that is granted in request order, so that a pacer running flat out starves no call. A call
// stops waiting when it is cancelled, or when the lock is closed.
class FifoLock {
 public:
  struct Release {
    void operator()(FifoLock* fifo) const;
  };
  using Guard = std::unique_ptr<FifoLock, Release>;

  absl::StatusOr<Guard> Acquire(const Call& call) { return Await(call, false); }

  // Also works after Close, for the owner's final use of what the lock guards.
  absl::StatusOr<Guard> AcquireEvenIfClosed(const Call& call) { return Await(call, true); }

  // Makes Acquire fail with `why`. The current holder keeps the lock.
  void Close(const absl::Status& why);

  // Returns OK until Close. It is cheap enough to call at every step.
  absl::Status CheckOpen() const { return closed_ ? why_ : absl::OkStatus(); }

 private:
  absl::StatusOr<Guard> Await(const Call& call, bool even_if_closed);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<uint64_t> tickets_;  // The holder's, then the waiters'.
  uint64_t next_ticket_ = 0;
  absl::Status why_;  // Written once, before `closed_`.
  std::atomic<bool> closed_ = false;
};

}  // namespace rodasolo
