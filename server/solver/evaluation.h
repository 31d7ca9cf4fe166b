// Evaluates every constraint's impulse and tangent at the problem's current Δv, and the residual
// r = p + Jᵀ·λ - M·Δv.
#pragma once

#include <cstdint>
#include <span>

#include "solver/problem.h"

namespace rodasolo {

// Which rows to hold in a mode although their velocity implies another. This affects how soon
// Newton's method converges, but not what it converges to.
enum class Hold : uint8_t {
  kNone,
  kWarmStart,  // All rows keep the modes of the previous step.
  kReversed,   // Rows that have jumped from one bound to the other are treated as free.
};

// Returns whether any row was held.
template <Hold Held>
bool EvaluateConstraints(Problem& problem, std::span<double> residual);

// If every row was free in the previous step, the first Newton step is linear, and ends in the same
// place from any start. This then evaluates at Δv = 0, which is cheaper, and returns true.
bool EvaluateIfAllFree(Problem& problem, std::span<double> residual);

}  // namespace rodasolo
