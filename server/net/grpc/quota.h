#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace rodasolo {

// A count of things in use, with a limit. Any thread may call it.
class Quota {
 public:
  struct Return {
    void operator()(Quota* quota) const { quota->used_ -= amount; }
    uint64_t amount;
  };
  // It is given back when it is destroyed, which must be before the quota is.
  using Share = std::unique_ptr<Quota, Return>;

  // `refusal` is the whole message of a RESOURCE_EXHAUSTED.
  Quota(uint64_t limit, std::string refusal) : limit_(limit), refusal_(std::move(refusal)) {}

  absl::StatusOr<Share> Take(uint64_t amount = 1) {
    uint64_t used = used_;
    do {
      if (amount > limit_ - used) return absl::ResourceExhaustedError(refusal_);
    } while (!used_.compare_exchange_weak(used, used + amount));
    return Share(this, {amount});
  }

  uint64_t used() const { return used_; }

 private:
  const uint64_t limit_;
  const std::string refusal_;
  std::atomic<uint64_t> used_ = 0;
};

}  // namespace rodasolo
