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

inline void WarmStart(const CachedConstraint& cached, ConstraintRow& row) {
  row.impulse = cached.impulse;
  row.mode = cached.mode;
  row.impulse_at_target += row.multiplier_share * row.impulse;
}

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
    WarmStart(*found, row);
    cursor = found + 1;
  }
}

// The same in n·log(n) time, for a multibody with many contacts. `sorted` is scratch memory.
inline void WarmStartMany(const std::vector<CachedConstraint>& cache, std::span<ConstraintRow> rows,
                          std::vector<CachedConstraint>& sorted) {
  sorted = cache;
  std::ranges::sort(sorted, {}, &CachedConstraint::key);
  for (ConstraintRow& row : rows) {
    const auto found = std::ranges::lower_bound(sorted, row.key, {}, &CachedConstraint::key);
    if (found != sorted.end() && found->key == row.key) WarmStart(*found, row);
  }
}

}  // namespace rodasolo
