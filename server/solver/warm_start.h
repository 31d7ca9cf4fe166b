// The warm start: each solve begins from the impulses and the active set of the previous step.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "solver/constraint.h"

namespace rodasolo {

struct CachedConstraint {
  ConstraintKey key;
  ConstraintMode mode = ConstraintMode::kBounded;
  double impulse = 0;
};

struct ConstraintCache {
  std::vector<CachedConstraint> rows;
  std::vector<double> velocity_change;  // For each DOF; empty before the first step.
};

// Rows usually keep their order between steps, so the entry after the last match is tried first.
inline void WarmStart(const std::vector<CachedConstraint>& cache, std::span<ConstraintRow> rows) {
  const CachedConstraint* const end = cache.data() + cache.size();
  const CachedConstraint* cursor = cache.data();
  for (ConstraintRow& row : rows) {
    const CachedConstraint* found = cursor;
    if (found == end || found->key != row.key) {
      found = std::ranges::find(cache.data(), end, row.key, &CachedConstraint::key);
      if (found == end) continue;
    }
    row.impulse = found->impulse;
    row.mode = found->mode;
    row.impulse_at_target += row.multiplier_share * row.impulse;
    cursor = found + 1;
  }
}

}  // namespace rodasolo
