#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "io/snapshot/snapshot.h"
#include "rodasolo/v1/simulation_service.pb.h"

namespace rodasolo {

// A hosted simulation between two steps, for its state folder.
struct Checkpoint {
  v1::SimulationInfo info;
  uint64_t revision = 0;
  std::optional<Snapshot> snapshot;  // Absent if the folder has this revision already.
};

// The seconds that a solver may take to answer the query under way, and then to save.
inline double SolverAllowance(const v1::RemoteSoil& solver) {
  return solver.timeout() + solver.save_timeout();
}

// One Step call may hold a simulation for hours. The saver therefore leaves a request here, which
// that call answers between two of its steps.
class CheckpointRequest {
 public:
  using Answer = absl::StatusOr<Checkpoint>;

  void Open() { open_ = true; }

  bool answered() const {
    const std::lock_guard lock(mutex_);
    return answer_.has_value();
  }

  std::optional<Answer> Close() {
    open_ = false;
    const std::lock_guard lock(mutex_);
    return std::exchange(answer_, std::nullopt);
  }

  // It is cheap enough to call at every step.
  void AnswerIfOpen(absl::FunctionRef<Answer()> make) {
    if (!open_.load(std::memory_order_relaxed) || !open_.exchange(false)) return;
    Answer answer = make();
    const std::lock_guard lock(mutex_);
    answer_ = std::move(answer);
  }

 private:
  std::atomic<bool> open_ = false;
  mutable std::mutex mutex_;
  std::optional<Answer> answer_;
};

}  // namespace rodasolo
