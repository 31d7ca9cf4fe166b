#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/status/statusor.h"
#include "net/grpc/call.h"

namespace rodasolo {

// A lock that is given in the order asked for, so that a clock running flat out starves no call.
// A call stops waiting when it is cancelled, or when the lock is closed.
class Turns {
 public:
  struct Release {
    void operator()(Turns* turns) const;
  };
  using Turn = std::unique_ptr<Turns, Release>;

  absl::StatusOr<Turn> Take(const Call& call) { return Await(call, false); }

  // The same even after Close, for the owner's last use of what the lock guards.
  absl::StatusOr<Turn> TakeEvenIfClosed(const Call& call) { return Await(call, true); }

  // From now on, Take fails with `why`. The present holder keeps its turn.
  void Close(const absl::Status& why);

  // OK until Close. It is cheap enough to ask at every step.
  absl::Status WhyClosed() const { return closed_ ? why_ : absl::OkStatus(); }

 private:
  absl::StatusOr<Turn> Await(const Call& call, bool even_if_closed);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<uint64_t> tickets_;  // The holder's, then those that wait.
  uint64_t next_ticket_ = 0;
  absl::Status why_;  // Written once, before `closed_`.
  std::atomic<bool> closed_ = false;
};

}  // namespace rodasolo
