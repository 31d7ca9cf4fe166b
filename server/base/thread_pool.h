// Runs tasks on threads that the whole process shares.
#pragma once

#include <cstdint>

#include "absl/functional/function_ref.h"

namespace rodasolo {

// The caller always works, and waits only for tasks that a helper has begun, so a busy machine
// slows it but cannot starve it. Helpers start on demand, sleep when idle, and end soon after.
class ThreadPool {
 public:
  enum class Tasks : uint8_t {
    kCompute,  // All such crews share their helpers, so that they do not crowd the processors.
    kMayWait,  // As on a solver that hangs. It gets helpers of its own, and so delays no other
               // crew.
  };

  // With the caller's own.
  explicit ThreadPool(int threads, Tasks tasks = Tasks::kCompute)
      : threads_(threads), tasks_(tasks) {}

  // Runs task(0) to task(count - 1), in any order. A task may call this in turn. If any throws, one
  // of the exceptions comes out here.
  void ForEach(int count, absl::FunctionRef<void(int)> task);

 private:
  friend class Pool;

  int threads_;
  Tasks tasks_;
  int helpers_ = 0;  // At work for it now; under the pool's lock.
};

}  // namespace rodasolo
