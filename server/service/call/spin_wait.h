#pragma once

#include "absl/functional/function_ref.h"

namespace rodasolo {

// Busy-waits for a reply that has recently been arriving quickly. Sleeping and being woken would
// cost a third of the round trip, and the processor's caches.
//
// It uses only spare time: it yields to other threads, only one thread of the process spins at a
// time, and none does under `--threads 1`. It backs off exponentially after each spin that times
// out, whether from a slow peer or a busy machine.
class SpinWait {
 public:
  static constexpr double kMaxSeconds = 250e-6;
  static constexpr int kMaxBackoff = 1024;  // Waits.

  // Polls until `arrived` or the time limit. While backing off, it returns without polling.
  void Until(absl::FunctionRef<bool()> arrived);

 private:
  int backoff_ = 0;  // Waits still to skip.
  int next_backoff_ = 1;
};

}  // namespace rodasolo
