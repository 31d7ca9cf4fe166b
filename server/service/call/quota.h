#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace rodasolo {

// A bounded counter, like a semaphore that fails instead of waiting. Thread-safe.
class Quota {
 public:
  struct Release {
    void operator()(Quota* quota) const { quota->used_ -= amount; }
    uint64_t amount;
  };
  // Destroying a permit releases it. It must not outlive the quota.
  using Permit = std::unique_ptr<Quota, Release>;

  // `refusal` is the message of the RESOURCE_EXHAUSTED error.
  Quota(uint64_t limit, std::string refusal) : limit_(limit), refusal_(std::move(refusal)) {}

  absl::StatusOr<Permit> Acquire(uint64_t amount = 1) {
    uint64_t used = used_;
    do {
      if (amount > limit_ - used) return absl::ResourceExhaustedError(refusal_);
    } while (!used_.compare_exchange_weak(used, used + amount));
    return Permit(this, {amount});
  }

  uint64_t used() const { return used_; }

 private:
  const uint64_t limit_;
  const std::string refusal_;
  std::atomic<uint64_t> used_ = 0;
};

}  // namespace rodasolo
