// One step's equation of motion, for the change of velocity Δv:
//
//   M·Δv = p + Jᵀ·λ(J·(v + Δv)).
#pragma once

#include <vector>

#include "solver/constraint.h"
#include "solver/tree_ldlt.h"

namespace rodasolo {

// The DOFs [offset, offset + dofs) of one of a problem's multibodies, starting with its base's.
struct BodyDofs {
  int offset = 0;
  int dofs = 0;
  double mass = 0;  // kg.
};

struct Problem {
  // Stands in for a load of zero, so that the direction of friction stays defined.
  double MinLoad() const { return 1e-6 * load_tolerance; }

  TreeLdlt inertia;               // M: the mass matrix, plus h·c + h²·k for each joint's spring.
  std::vector<double> impulse;    // p: from gravity, springs and inertial forces.
  std::vector<double> tolerance;  // The residual impulse that is allowed, for each DOF.
  double load_tolerance = 0;      // N·s; the same for a friction group's load.
  ConstraintSet rows;
  std::vector<double> change;  // Δv. Before the solve, it holds the warm start.

  // Only the InteriorPointSolver reads these.
  std::vector<BodyDofs> bodies;
  double speed_scale = 0;    // m/s; what gravity adds in a step.
  double gap_tolerance = 0;  // J/kg; the duality gap allowed in a row, by its lightest body's mass.
};

}  // namespace rodasolo
