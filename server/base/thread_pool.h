// Parallel loops on worker threads that the whole process shares.
#pragma once

#include <algorithm>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "base/machine.h"

namespace rodasolo {

// The calling thread runs tasks too, and waits only for those that a worker has started, so it
// cannot starve. Workers start on demand, and exit after a short idle time.
class ThreadPool {
 public:
  enum class Tasks : uint8_t {
    kCompute,  // These pools share their workers, to avoid oversubscribing the processors.
    kMayWait,  // Tasks may block, so the pool reserves workers and delays no other pool.
  };

  // `threads` includes the calling thread.
  explicit ThreadPool(int threads, Tasks tasks = Tasks::kCompute)
      : threads_(threads), tasks_(tasks) {}

  // Runs task(0) to task(count - 1), in any order. Calls may nest. If tasks throw, one of the
  // exceptions is rethrown here.
  void ForEach(int count, absl::FunctionRef<void(int)> task);

 private:
  friend class JobScheduler;

  int threads_;
  Tasks tasks_;
  int active_workers_ = 0;  // Guarded by the scheduler's mutex.
};

// Calls work(i) for each i below `count`, in parallel if there is more than one batch.
template <typename Work>
void ParallelFor(int count, const Work& work) {
  constexpr int kBatch = 16;
  if (count <= kBatch) {
    for (int i = 0; i < count; ++i) work(i);
    return;
  }
  ThreadPool(ComputeThreads()).ForEach((count + kBatch - 1) / kBatch, [&](int task) {
    for (int i = task * kBatch; i < std::min(count, (task + 1) * kBatch); ++i) work(i);
  });
}

}  // namespace rodasolo
