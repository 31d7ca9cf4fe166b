#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "net/grpc/quota.h"

namespace rodasolo {

// What every call to a port passes: the limit on open calls, and the counting.
class Gate {
 public:
  // s; the upper ends of the classes that calls are counted in.
  static constexpr std::array<double, 6> kDurations = {1e-4, 1e-3, 1e-2, 0.1, 1, 10};

  // Of the calls to one method that have ended.
  struct Tally {
    std::map<absl::StatusCode, uint64_t> outcomes;
    std::array<uint64_t, kDurations.size()> within = {};  // Those that took at most that long.
    uint64_t calls = 0;
    double seconds = 0;
  };

  explicit Gate(uint64_t max_calls);

  // Runs the handler, if `authentication` is OK and there is room. An exception fails the call
  // alone.
  absl::Status Pass(const char* method, const absl::Status& authentication,
                    const std::function<absl::Status()>& handler);

  uint64_t open_calls() const { return calls_.used(); }
  std::map<std::string, Tally> Tallies() const;

 private:
  Quota calls_;
  mutable std::mutex mutex_;
  std::map<std::string, Tally> tallies_;
};

}  // namespace rodasolo
