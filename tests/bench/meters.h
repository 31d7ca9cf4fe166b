// Clocks, heap size and quantiles for the benchmarks.
#pragma once

#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <vector>

namespace rodasolo {

// µs of this thread's processor time.
inline double ThreadMicros() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e6 * static_cast<double>(now.tv_sec) + 1e-3 * static_cast<double>(now.tv_nsec);
}

inline double WallMicros() {
  using Micros = std::chrono::duration<double, std::micro>;
  return Micros(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// KiB that are allocated now.
inline double HeapKiB() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1024;
}

inline double Quantile(std::vector<double> values, double share) {
  const auto at = values.begin() + static_cast<int>(share * static_cast<double>(values.size()));
  std::ranges::nth_element(values, at);
  return *at;
}

}  // namespace rodasolo
