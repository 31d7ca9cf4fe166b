// The order of queries, which every soil with memory and every host of a soil must follow.
#pragma once

#include <cstdint>
#include <optional>
#include <tuple>

#include "boundary/soil.h"

namespace rodasolo {

// Where a query stands relative to the last one that was accepted.
enum class QueryOrder : uint8_t {
  kFirst,         // None has been accepted yet.
  kNextSubstep,   // A later epoch, step or substep. It commits the pending attempt.
  kNextAttempt,   // A later attempt at the same substep. It replaces the pending attempt.
  kRepeat,        // The same id again.
  kStaleAttempt,  // An earlier attempt at the same substep.
  kStaleSubstep,  // An earlier epoch, step or substep.
};

class QuerySequencer {
 public:
  QueryOrder Classify(const QueryId& id) const {
    if (!last_) return QueryOrder::kFirst;
    const auto order = std::tie(id.epoch, id.step, id.substep) <=>
                       std::tie(last_->epoch, last_->step, last_->substep);
    if (order != 0) return order > 0 ? QueryOrder::kNextSubstep : QueryOrder::kStaleSubstep;
    if (id.attempt == last_->attempt) return QueryOrder::kRepeat;
    return id.attempt > last_->attempt ? QueryOrder::kNextAttempt : QueryOrder::kStaleAttempt;
  }

  void Accept(const QueryId& id) { last_ = id; }
  const std::optional<QueryId>& last() const { return last_; }

 private:
  std::optional<QueryId> last_;
};

}  // namespace rodasolo
