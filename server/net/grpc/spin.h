#pragma once

#include "absl/functional/function_ref.h"

namespace rodasolo {

// Stays awake for an answer that has lately come at once. To sleep and be woken would cost a third
// of the round trip, and the processor's caches.
//
// It uses only time that nothing else wants: it gives way to any other thread, one thread of the
// process does it at a time, and none does under `--threads 1`. When a wait is long, whether from a
// slow peer or a full machine, it sits out twice as many as the last time.
class Spin {
 public:
  static constexpr double kLongest = 250e-6;  // s.
  static constexpr int kLongestRest = 1024;   // Waits.

  // Asks until the answer has come, or for as long as that is worth it, which may be not at all.
  void Until(absl::FunctionRef<bool()> arrived);

 private:
  int rest_ = 0;  // Waits still to sit out.
  int next_rest_ = 1;
};

}  // namespace rodasolo
