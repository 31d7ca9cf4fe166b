// One step's equation of motion, for the change of velocity Δv:
//
//   M·Δv = p + Jᵀ·λ(J·(v + Δv)).
#pragma once

#include <vector>

#include "solver/constraint.h"
#include "solver/tree_ldlt.h"

namespace rodasolo {

struct Problem {
  // Stands in for a load of zero, so that the direction of friction stays defined.
  double MinLoad() const { return 1e-6 * load_tolerance; }

  TreeLdlt inertia;               // M: the mass matrix, plus h·c + h²·k for each joint's spring.
  std::vector<double> impulse;    // p: from gravity, springs and inertial forces.
  std::vector<double> tolerance;  // The residual impulse that is allowed, for each DOF.
  double load_tolerance = 0;      // N·s; the same for a friction group's load.
  ConstraintSet rows;
  std::vector<double> change;  // Δv. Before the solve, it holds the warm start.
};

}  // namespace rodasolo
