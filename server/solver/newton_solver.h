// Solves a Problem by Newton's method in joint space.
//
// All constraints are treated at once, so a light wheel under a heavy rover converges as fast as
// any other. The solver starts from the previous step's active set and takes full Newton steps; one
// is usually enough. If they do not converge, a slower method takes over: with the friction bounds
// held fixed the problem is convex, and a line search makes every step a descent.
#pragma once

#include <vector>

#include "solver/friction_bounds.h"
#include "solver/problem.h"

namespace rodasolo {

class NewtonSolver {
 public:
  // The friction bounds are updated at most `max_updates` times. Returns whether the tolerance was
  // met. If not, the result still solves a convex problem, in which friction only dissipates.
  bool Solve(Problem& problem, int max_updates);

 private:
  bool SolveByFullSteps(int& updates);
  bool SolveByDescent(int updates);
  void TakeFullStep(double load_share);
  bool Descend();
  bool IsBalanced() const;
  void FindDirection();
  double SearchLine();

  Problem* problem_ = nullptr;
  FrictionBounds friction_;
  TreeLdlt hessian_;
  std::vector<double> rates_;  // Of the rows' velocities, along the direction.
  std::vector<double> residual_;
  std::vector<double> direction_;
  std::vector<double> product_;
};

}  // namespace rodasolo
