// Solves a Problem with many bodies by a primal-dual interior-point method, with Mehrotra's
// predictor and corrector (Nocedal and Wright, "Numerical Optimization", 16.6).
//
// In a jam, hundreds of contacts change their modes in each step, and the NewtonSolver finds them a
// few at a time. This method approaches all the bounds together, in 10 to 20 iterations whatever
// their number.
//
// Coulomb's law may have no fixed point that an iteration finds there. So the friction groups'
// loads follow the normal impulses only until the solution is near, and are then held. What remains
// is a convex problem, in which friction only dissipates.
#pragma once

#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "solver/interior_point/barriers.h"
#include "solver/interior_point/newton_system.h"
#include "solver/problem.h"

namespace rodasolo {

class InteriorPointSolver {
 public:
  // The loads are updated at most `max_updates` times, each time with a call of `update`, which may
  // change the problem's impulse to suit its present Δv. Returns whether the convex problem was
  // solved to both of its tolerances, and `max_updates` did not end the updates early.
  bool Solve(Problem& problem, int max_updates, absl::FunctionRef<void(int pass)> update);

 private:
  // A friction row is scaled by its coefficient, so that its limit is its group's load.
  struct Row {
    double compliance = 0;  // c = 1 / s, or 0 if its impulse is constant.
    double impulse = 0;     // λ.
    double error = 0;       // e = c·(λ - λ₀) + u' - u*, which its duals balance at the solution.
    double step = 0;        // dλ.
    double mass = 0;        // kg, of its lightest body.
    double inertia = 0;     // A typical impulse for a unit of its velocity.
    bool is_constant = false;
  };

  // Of the barriers' duality gaps.
  struct Gaps {
    double mean = 0;   // J.
    double worst = 0;  // In tolerances.
  };

  // In centering.cc.
  void ReadRows();
  double ChooseFirstGap();
  void Center(double gap);
  void CenterRow(int index, double gap);
  void CenterPair(ConeBarrier& cone, const Vec2& slip, double gap);
  void SetImpulse(int index, double impulse);
  void UpdateLoads();
  void FollowLoad(std::span<BoundBarrier> bounds);

  Gaps MeasureGaps();
  void FindImbalance();
  bool IsBalanced();
  void Factor();
  double FindStep();
  double FindCorrectedStep(double mean_gap, double min_gap);
  void Advance(double length);
  void WriteSolution();

  template <typename Visit>
  void ForEachBarrier(const Visit& visit) {
    for (BoundBarrier& bound : bounds_) visit(bound);
    for (ConeBarrier& cone : cones_) visit(cone);
  }

  Problem* problem_ = nullptr;
  NewtonSystem system_;
  std::vector<Row> rows_;
  std::vector<BoundBarrier> bounds_;
  std::vector<ConeBarrier> cones_;
  std::vector<double> load_steps_;  // By group, in the last update.
  // By row.
  std::vector<double> scales_;
  std::vector<double> diagonal_;
  std::vector<double> cross_;
  std::vector<double> right_;
  std::vector<double> work_;
  // By DOF.
  std::vector<double> masses_;
  std::vector<double> mobilities_;
  std::vector<double> product_;
  // In the system's order.
  std::vector<double> imbalance_;  // p - M·Δv.
  std::vector<double> direction_;
};

}  // namespace rodasolo
