// Work on each of a simulation's rovers, which are mostly few.
#pragma once

#include <algorithm>

#include "base/machine.h"
#include "base/thread_pool.h"

namespace rodasolo {

// Calls work(i) for each i below `count`: on several threads, if there are enough to pay for that.
template <typename Work>
void ParallelFor(int count, const Work& work) {
  constexpr int kInATask = 16;
  if (count <= kInATask) {
    for (int i = 0; i < count; ++i) work(i);
    return;
  }
  ThreadPool(ComputeThreads()).ForEach((count + kInATask - 1) / kInATask, [&](int task) {
    for (int i = task * kInATask; i < std::min(count, (task + 1) * kInATask); ++i) work(i);
  });
}

}  // namespace rodasolo
