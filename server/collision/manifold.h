// From all that a search found to the few contacts that a solver should get.
#pragma once

#include <cstddef>
#include <tuple>

#include "collision/search.h"

namespace rodasolo {

inline constexpr size_t kMaxContacts = 8;

// Ties are broken, so that every standard library sorts alike.
inline bool IsNearer(const Ground& a, const Ground& b) {
  return std::tie(a.gap, a.surface_id, a.feature_id) < std::tie(b.gap, b.surface_id, b.feature_id);
}

// Works on the contacts from `first` on. Leaves them nearest first, and in the world frame.
void SelectContacts(size_t first, Search& search);

}  // namespace rodasolo
