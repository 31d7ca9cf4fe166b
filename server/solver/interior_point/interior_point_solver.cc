#include "solver/interior_point/interior_point_solver.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {

namespace {

constexpr int kMaxIterations = 200;
constexpr double kBoundaryShare = 0.99;  // A step goes this far toward the nearest boundary.

// The loads are held once the worst gap is below this many tolerances, or after the most updates.
constexpr double kHoldingGap = 1000;
constexpr int kMinLoadUpdates = 3;
constexpr int kMaxLoadUpdates = 20;

}  // namespace

InteriorPointSolver::Gaps InteriorPointSolver::MeasureGaps() {
  double sum = 0;
  double worst = 0;
  ForEachBarrier([&](const auto& barrier) {
    const double gap = barrier.Gap();
    const double mass = rows_[barrier.row].mass;
    sum += gap;
    if (gap > worst * mass) worst = gap / mass;
  });
  return {sum / std::max(1.0, static_cast<double>(bounds_.size() + cones_.size())),
          worst / problem_->gap_tolerance};
}

void InteriorPointSolver::FindImbalance() {
  problem_->inertia.Multiply(problem_->change, product_);
  for (int dof = 0; dof < std::ssize(product_); ++dof)
    imbalance_[system_.IndexOf(dof)] = problem_->impulse[dof] - product_[dof];
}

// Whether the equation of motion holds, and each row's duals balance its error.
bool InteriorPointSolver::IsBalanced() {
  for (size_t i = 0; i < rows_.size(); ++i) {
    work_[i] = rows_[i].impulse;
    right_[i] = rows_[i].error;
  }
  direction_ = imbalance_;
  system_.AddTransposed(work_, direction_);
  for (int dof = 0; dof < std::ssize(product_); ++dof) {
    if (!(std::abs(direction_[system_.IndexOf(dof)]) <= problem_->tolerance[dof])) return false;
  }
  for (const BoundBarrier& bound : bounds_) right_[bound.row] -= bound.sign * bound.dual;
  for (const ConeBarrier& cone : cones_) {
    right_[cone.row] -= cone.dual[1];
    right_[cone.row + 1] -= cone.dual[2];
  }
  // The energy of a row's remaining velocity error must be negligible beside its gap.
  const double allowed = 1e-3 * problem_->gap_tolerance;
  for (size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    if (!row.is_constant && !(row.inertia * Square(right_[i]) <= allowed * row.mass)) return false;
  }
  return true;
}

// With the duals eliminated, dλ = D·(g - J·dv), where D = (c + W²)⁻¹.
void InteriorPointSolver::Factor() {
  for (size_t i = 0; i < rows_.size(); ++i)
    diagonal_[i] = rows_[i].is_constant ? kInfinity : rows_[i].compliance;
  for (BoundBarrier& bound : bounds_) {
    bound.Linearize();
    diagonal_[bound.row] += bound.stiffness;
  }
  for (double& entry : diagonal_) entry = 1 / entry;
  for (ConeBarrier& cone : cones_) {
    cone.Linearize();
    const double first = rows_[cone.row].compliance + cone.stiffness;
    const double second = rows_[cone.row + 1].compliance + cone.stiffness;
    const double along_first = 2 * cone.stiffness * Square(cone.axis[1]);
    const double along_second = 2 * cone.stiffness * Square(cone.axis[2]);
    const double inverse = 1 / (first * second + first * along_second + second * along_first);
    diagonal_[cone.row] = inverse * (second + along_second);
    diagonal_[cone.row + 1] = inverse * (first + along_first);
    cross_[cone.row] = -inverse * 2 * cone.stiffness * cone.axis[1] * cone.axis[2];
  }
  system_.Factor(diagonal_, cross_);
}

// Solves (M + Jᵀ·D·J)·dv = p - M·Δv + Jᵀ·(λ + D·g). Returns the step's length, at most 1.
double InteriorPointSolver::FindStep() {
  const size_t count = rows_.size();
  for (size_t i = 0; i < count; ++i) right_[i] = -rows_[i].error;
  for (const BoundBarrier& bound : bounds_) right_[bound.row] += bound.sign * bound.aim;
  for (const ConeBarrier& cone : cones_) {
    right_[cone.row] += cone.aim[1];
    right_[cone.row + 1] += cone.aim[2];
  }
  for (size_t i = 0; i < count; ++i) work_[i] = rows_[i].impulse + diagonal_[i] * right_[i];
  for (const ConeBarrier& cone : cones_) {
    work_[cone.row] += cross_[cone.row] * right_[cone.row + 1];
    work_[cone.row + 1] += cross_[cone.row] * right_[cone.row];
  }
  direction_ = imbalance_;
  system_.AddTransposed(work_, direction_);
  system_.Solve(direction_);
  system_.Multiply(direction_, work_);

  for (size_t i = 0; i < count; ++i) {
    right_[i] -= work_[i];
    rows_[i].step = diagonal_[i] * right_[i];
  }
  double shortening = kBoundaryShare;
  for (ConeBarrier& cone : cones_) {
    const int i = cone.row;
    rows_[i].step += cross_[i] * right_[i + 1];
    rows_[i + 1].step += cross_[i] * right_[i];
    cone.SetStep(rows_[i].step, rows_[i + 1].step, shortening);
  }
  for (BoundBarrier& bound : bounds_) {
    bound.SetStep(bound.sign * rows_[bound.row].step, shortening);
  }
  return kBoundaryShare / shortening;
}

// The predictor aims at a gap of 0. The further it gets, the lower the corrector aims.
double InteriorPointSolver::FindCorrectedStep(double mean_gap, double min_gap) {
  const double length = std::min(1.0, FindStep() / kBoundaryShare);
  double predicted = 0;
  ForEachBarrier([&](const auto& barrier) { predicted += barrier.GapAfter(length); });
  const double total = mean_gap * static_cast<double>(bounds_.size() + cones_.size());
  const double ratio = total > 0 ? std::clamp(predicted / total, 0.0, 1.0) : 0;
  const double aim = std::max(min_gap, ratio * ratio * ratio * mean_gap);
  ForEachBarrier([aim](auto& barrier) { barrier.AimAt(aim); });
  return FindStep();
}

void InteriorPointSolver::Advance(double length) {
  for (int dof = 0; dof < std::ssize(product_); ++dof)
    problem_->change[dof] += length * direction_[system_.IndexOf(dof)];
  for (size_t i = 0; i < rows_.size(); ++i) {
    Row& row = rows_[i];
    row.impulse += length * row.step;
    row.error += length * (row.compliance * row.step + work_[i]);
  }
  ForEachBarrier([length](auto& barrier) { barrier.Advance(length); });
}

// A row whose dual outweighs its slack is at that bound.
void InteriorPointSolver::WriteSolution() {
  ConstraintSet& set = problem_->rows;
  for (int i = 0; i < set.size(); ++i) {
    ConstraintRow& row = set.rows[i];
    row.impulse = scales_[i] * rows_[i].impulse;
    row.next_velocity = row.velocity + set.Dot(row, problem_->change);
    row.mode = row.lower < row.upper ? ConstraintMode::kFree : ConstraintMode::kBounded;
  }
  for (const BoundBarrier& bound : bounds_) {
    if (bound.slack > rows_[bound.row].inertia * bound.dual) continue;
    ConstraintRow& row = set.rows[bound.row];
    row.mode = bound.group < 0 ? ConstraintMode::kBounded : ConstraintMode::kFrictionBound;
    if (row.group < 0) row.impulse = bound.sign > 0 ? row.lower : row.upper;
  }
  for (const ConeBarrier& cone : cones_) {
    if (cone.slack[0] - cone.slack.tail<2>().norm() > rows_[cone.row].inertia * cone.dual[0])
      continue;
    set.rows[cone.row].mode = set.rows[cone.row + 1].mode = ConstraintMode::kFrictionBound;
  }
}

bool InteriorPointSolver::Solve(Problem& problem, int max_updates,
                                absl::FunctionRef<void(int)> update) {
  problem_ = &problem;
  ReadRows();
  system_.Build(problem, scales_);
  imbalance_.assign(system_.size(), 0);
  FindImbalance();
  Center(ChooseFirstGap());

  // A lower gap than this would only lose digits.
  const double min_gap = 0.1 * problem.gap_tolerance * std::ranges::min(masses_);
  int updates = std::min(max_updates, kMaxLoadUpdates);
  bool converged = false;
  bool is_cut_short = false;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    const Gaps gaps = MeasureGaps();
    if (iteration >= kMinLoadUpdates && gaps.worst < kHoldingGap) updates = 0;
    if (iteration == max_updates) is_cut_short = updates > 0 && updates < kMaxLoadUpdates;
    converged = iteration >= updates && gaps.worst <= 1 && IsBalanced();
    if (converged) break;
    Factor();
    const double length = FindCorrectedStep(gaps.mean, min_gap);
    if (!std::ranges::all_of(direction_, [](double x) { return std::isfinite(x); })) break;
    Advance(length);
    if (iteration < updates) {
      UpdateLoads();
      update(iteration);
    }
    FindImbalance();
  }
  WriteSolution();
  return converged && !is_cut_short;
}

}  // namespace rodasolo
