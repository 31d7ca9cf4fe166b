#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "service/call/quota.h"

namespace rodasolo {

// Limits the open calls of a port, and keeps the call statistics for its metrics.
class CallMonitor {
 public:
  // The upper bounds of the duration histogram's buckets, in seconds.
  static constexpr std::array<double, 6> kBucketBounds = {1e-4, 1e-3, 1e-2, 0.1, 1, 10};

  // Statistics of one method's finished calls.
  struct MethodStats {
    std::map<absl::StatusCode, uint64_t> outcomes;
    std::array<uint64_t, kBucketBounds.size()> buckets = {};  // Cumulative bucket counts.
    uint64_t calls = 0;
    double seconds = 0;
  };

  explicit CallMonitor(uint64_t max_calls);

  // Runs the handler if `authentication` is OK and there is room. An exception fails only this
  // call.
  absl::Status Run(const char* method, const absl::Status& authentication,
                   const std::function<absl::Status()>& handler);

  uint64_t open_calls() const { return calls_.used(); }
  std::map<std::string, MethodStats> Stats() const;

 private:
  Quota calls_;
  mutable std::mutex mutex_;
  std::map<std::string, MethodStats> stats_;
};

}  // namespace rodasolo
