// Coulomb friction is bounded by the normal impulse, which is itself unknown. Each friction group
// therefore holds an estimate of it, its load, and this class iterates the estimates to agree with
// the solution.
#pragma once

#include <span>
#include <vector>

#include "solver/problem.h"

namespace rodasolo {

class FrictionBounds {
 public:
  void Begin(Problem& problem);
  // Returns to the loads that Begin saw.
  void Restart(Problem& problem);

  // N·s; the largest disagreement between a load and the normal impulses.
  static double Error(const Problem& problem);
  // Whether the errors point against those of the previous call.
  bool Oscillates(const Problem& problem);

  // Moves the loads by `share` of a Newton step, and adds the effect to `direction`. The Hessian
  // has been factored.
  void Update(Problem& problem, const TreeLdlt& hessian, double share, std::span<double> direction);

  // For a solve that did not converge: lowers each load under which friction exceeds its true
  // limit. Returns whether any was lowered.
  static bool Shrink(Problem& problem);

 private:
  std::vector<double> initial_loads_;
  std::vector<double> errors_;
  std::vector<int> sliding_;
  std::vector<double> responses_;
  std::vector<double> system_;
};

}  // namespace rodasolo
