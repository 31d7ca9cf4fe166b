#include "solver/newton_solver.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/constraint_law.h"
#include "solver/evaluation.h"

namespace rodasolo {
namespace {

constexpr int kMaxFullSteps = 12;
constexpr int kMaxDescentSteps = 200;
constexpr int kMaxShrinks = 8;

double InnerProduct(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

bool NewtonSolver::Solve(Problem& problem, int max_updates) {
  problem_ = &problem;
  for (auto* vector : {&residual_, &direction_, &product_}) {
    if (vector->size() != problem.change.size()) vector->resize(problem.change.size());
  }
  friction_.Begin(problem);
  return SolveByFullSteps(max_updates) || SolveByDescent(max_updates);
}

bool NewtonSolver::SolveByFullSteps(int& updates) {
  if (!EvaluateIfAllFree(*problem_, residual_))
    EvaluateConstraints<Hold::kWarmStart>(*problem_, residual_);
  // Half of the updates are kept for the descent.
  for (int steps = std::min(kMaxFullSteps, updates / 2); steps > 0; --steps, --updates) {
    TakeFullStep(1);
    if (!EvaluateConstraints<Hold::kReversed>(*problem_, residual_) && IsBalanced() &&
        FrictionBounds::Error(*problem_) <= problem_->load_tolerance) {
      return true;
    }
  }
  return false;
}

bool NewtonSolver::SolveByDescent(int updates) {
  std::ranges::fill(problem_->change, 0);
  friction_.Restart(*problem_);
  double share = 1;
  double last_error = kInfinity;
  for (;; --updates) {
    const bool balanced = Descend();
    const double error = FrictionBounds::Error(*problem_);
    if (error <= problem_->load_tolerance) return balanced;
    if (updates == 0) break;
    // Under-relax loads that oscillate between two active sets. Over-relax those that creep in one
    // direction, as they do when a wheel is wedged.
    const bool oscillates = friction_.Oscillates(*problem_);
    if (error < 0.7 * last_error) {
      share = std::min(1.0, 1.5 * share);
    } else {
      share = oscillates ? std::max(0.1, 0.5 * std::min(1.0, share)) : std::min(16.0, 2 * share);
    }
    last_error = error;
    TakeFullStep(share);
  }
  for (int i = 0; i < kMaxShrinks && FrictionBounds::Shrink(*problem_); ++i) Descend();
  return false;
}

void NewtonSolver::TakeFullStep(double load_share) {
  FindDirection();
  friction_.Update(*problem_, hessian_, load_share, direction_);
  for (size_t i = 0; i < direction_.size(); ++i) problem_->change[i] += direction_[i];
}

bool NewtonSolver::Descend() {
  EvaluateConstraints<Hold::kNone>(*problem_, residual_);
  for (int steps = 0; steps < kMaxDescentSteps; ++steps) {
    FindDirection();
    const double length = SearchLine();
    for (size_t i = 0; i < direction_.size(); ++i) problem_->change[i] += length * direction_[i];
    EvaluateConstraints<Hold::kNone>(*problem_, residual_);
    if (IsBalanced()) return true;
  }
  return false;
}

bool NewtonSolver::IsBalanced() const {
  for (size_t i = 0; i < residual_.size(); ++i) {
    if (!(std::abs(residual_[i]) <= problem_->tolerance[i])) return false;
  }
  return true;
}

// Factors the Hessian H = M + Jᵀ·(-dλ/du')·J, and sets the Newton direction H⁻¹·r.
void NewtonSolver::FindDirection() {
  const ConstraintSet& set = problem_->rows;
  hessian_.CopyFrom(problem_->inertia);
  TreeLdlt::BaseBlock& base_block = hessian_.base_block();
  for (const ConstraintRow *row = set.rows.data(), *end = row + set.size(); row != end; ++row) {
    const JacobianEntry* a = set.entries.data() + row->begin;
    const int count = row->end - row->begin;
    if (row->paired) {
      const ConstraintRow& first = *row;
      const ConstraintRow& second = *++row;
      const JacobianEntry* b = a + count;
      if (first.has_base) {
        const Vec6 x = first.tangent * first.base_jacobian + first.cross * second.base_jacobian;
        const Vec6 y = first.cross * first.base_jacobian + second.tangent * second.base_jacobian;
        AddOuterProduct(x, first.base_jacobian, base_block);
        AddOuterProduct(y, second.base_jacobian, base_block);
        for (int m = 0; m < count; ++m)
          hessian_.base_columns(a[m].dof) += a[m].weight * x + b[m].weight * y;
      }
      for (int m = 0; m < count; ++m) {
        const double x = first.tangent * a[m].weight + first.cross * b[m].weight;
        const double y = first.cross * a[m].weight + second.tangent * b[m].weight;
        for (int n = 0; n <= m; ++n) {
          hessian_.entry(a[m].dof, a[n].dof) += x * a[n].weight + y * b[n].weight;
        }
      }
    } else if (row->tangent != 0) {
      if (row->has_base) {
        const Vec6 x = row->tangent * row->base_jacobian;
        AddOuterProduct(x, row->base_jacobian, base_block);
        for (int m = 0; m < count; ++m) hessian_.base_columns(a[m].dof) += a[m].weight * x;
      }
      for (int m = 0; m < count; ++m) {
        const double x = row->tangent * a[m].weight;
        for (int n = 0; n <= m; ++n) hessian_.entry(a[m].dof, a[n].dof) += x * a[n].weight;
      }
    }
  }
  hessian_.Factor();
  direction_ = residual_;
  hessian_.Solve(direction_);
}

// Returns the step length, at most 1, that minimises the cost along the direction. The cost's
// derivative is increasing but has steep pieces, so Newton's method is safeguarded by bisection.
double NewtonSolver::SearchLine() {
  const ConstraintSet& set = problem_->rows;
  problem_->inertia.Multiply(direction_, product_);
  const double curvature = InnerProduct(product_, direction_);
  const double first = -InnerProduct(residual_, direction_);
  rates_.resize(set.size());
  for (int i = 0; i < set.size(); ++i) rates_[i] = set.Dot(set.rows[i], direction_);

  double low = 0;
  double high = 1;
  double length = 1;
  for (int iteration = 0; iteration < 80; ++iteration) {
    double derivative = first + length * curvature;
    double second = curvature;
    for (int i = 0; i < set.size(); ++i) {
      const ConstraintRow& row = set.rows[i];
      const double rate = rates_[i];
      if (!row.paired) {
        const ScalarLaw law =
            EvaluateScalar(row, row.next_velocity + length * rate, set.FrictionLimit(row));
        derivative -= (law.impulse - row.impulse) * rate;
        second += law.slope * rate * rate;
        continue;
      }
      const ConstraintRow& other = set.rows[++i];
      const Vec2 rates(rate, rates_[i]);
      const Vec2 velocity = Vec2(row.next_velocity, other.next_velocity) + length * rates;
      const PairLaw law = EvaluatePair(row, other, velocity, set.groups[row.group].load);
      derivative -= (law.impulse - Vec2(row.impulse, other.impulse)).dot(rates);
      second += law.slope.dot(rates.cwiseAbs2()) + 2 * law.cross * rates.prod();
    }
    if (std::abs(derivative) <= -1e-4 * first) break;
    (derivative < 0 ? low : high) = length;
    if (high - low <= 1e-15 * high) break;
    const double newton = length - derivative / second;
    length = newton > low && newton < high && iteration % 3 != 2 ? newton : (low + high) / 2;
  }
  return length;
}

}  // namespace rodasolo
