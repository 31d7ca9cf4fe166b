#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

#include "base/error.h"
#include "io/snapshot/snapshot.h"
#include "rodasolo/v1/simulation_service.pb.h"
#include "service/call/fifo_lock.h"

namespace rodasolo {

// A hosted simulation's state between two steps, for the state folder.
struct Checkpoint {
  v1::SimulationInfo info;
  uint64_t revision = 0;
  std::optional<Snapshot> snapshot;  // Absent if the folder has this revision already.
};

// The longest that a solver may take, in seconds, to finish its current query and then save.
inline double SolverAllowance(const v1::RemoteSoil& solver) {
  return solver.timeout() + solver.save_timeout();
}

// Takes a simulation's checkpoints for the saver. One Step call may hold the simulation's lock for
// hours, so the saver also leaves a request, which that call answers between two of its steps.
class Checkpointer {
 public:
  using Result = absl::StatusOr<Checkpoint>;
  using Maker = std::function<Result(std::optional<uint64_t> saved_revision)>;

  // `make` is called with `lock` held.
  Checkpointer(FifoLock& lock, Maker make) : lock_(lock), make_(std::move(make)) {}

  Result Take(const Call& call) {
    requested_ = true;
    const auto guard =
        lock_.Acquire({.cancelled = [&] { return call.cancelled() || IsAnswered(); }});
    requested_ = false;
    if (const std::lock_guard lock(mutex_); answer_) return *std::exchange(answer_, std::nullopt);
    RODASOLO_RETURN_IF_ERROR(guard.status());
    return make_(std::nullopt);
  }

  // For shutdown, when the lock is closed. It waits for the current step to end.
  Result TakeLast(const Call& call, std::optional<uint64_t> saved_revision) {
    RODASOLO_ASSIGN_OR_RETURN(const FifoLock::Guard guard, lock_.AcquireEvenIfClosed(call));
    return make_(saved_revision);
  }

  // For the lock's holder. It is cheap enough to call at every step.
  void AnswerRequest() {
    if (!requested_.load(std::memory_order_relaxed) || !requested_.exchange(false)) return;
    Result answer = make_(std::nullopt);
    const std::lock_guard lock(mutex_);
    answer_ = std::move(answer);
  }

 private:
  bool IsAnswered() {
    const std::lock_guard lock(mutex_);
    return answer_.has_value();
  }

  FifoLock& lock_;
  const Maker make_;
  std::atomic<bool> requested_ = false;
  std::mutex mutex_;
  std::optional<Result> answer_;
};

}  // namespace rodasolo
