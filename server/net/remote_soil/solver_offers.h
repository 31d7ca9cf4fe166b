// Which optional calls a remote soil's solver has shown that it offers. A simulation needs no such
// thing, since each call has a stand-in; a check of the solver does.
#pragma once

#include <optional>

#include "boundary/soil.h"

namespace rodasolo {

// Absent where it is not known, as for a soil that is not remote.
struct SolverOffers {
  std::optional<bool> set_up;
  std::optional<bool> stream;
};

// After a set-up, and for the stream a query, that succeeded.
SolverOffers OffersOf(const Soil& soil);

// Tears down now, and not when the soil is destroyed. Gives whether the solver offers it.
std::optional<bool> TearDownSolver(Soil& soil);

}  // namespace rodasolo
