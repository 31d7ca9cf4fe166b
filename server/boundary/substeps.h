#pragma once

#include <algorithm>
#include <cmath>

#include "boundary/soil.h"

namespace rodasolo {

// The fewest equal parts of `dt` (s) that a soil can take. It may be far too many for an int.
inline double FewestSubsteps(const SoilTraits& traits, double dt) {
  return traits.max_dt ? std::max(1.0, std::ceil(dt / *traits.max_dt - 1e-9)) : 1;
}

}  // namespace rodasolo
