#include "solver/evaluation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/constraint_law.h"

namespace rodasolo {
namespace {

constexpr int kMaxHandovers = 2;  // There and back again shows that both contacts carry the load.

bool CanHold(const Problem& problem, const ConstraintRow& row) {
  return row.slope != 0 &&
         (row.group < 0 || problem.rows.groups[row.group].load > problem.MinLoad());
}

// These two functions update rows from their new velocities, and return whether they were held.
//
// A hard row's free range is so narrow that a full Newton step jumps over it, from one bound to the
// other. So a row that has reversed is treated as free, and the next step shows whether it is.
template <Hold Held>
inline bool UpdateScalar(const Problem& problem, ConstraintRow& row) {
  ScalarLaw law = EvaluateScalar(row, row.next_velocity, problem.rows.FrictionLimit(row));
  const bool was_free = row.mode == ConstraintMode::kFree;
  bool held = false;
  if (Held != Hold::kNone && law.mode != ConstraintMode::kFree) {
    const bool reversed = law.impulse * row.impulse <= 0 && law.impulse != row.impulse;
    held = (Held == Hold::kWarmStart ? was_free : !was_free && reversed) && CanHold(problem, row);
    if (held) law = {UnboundedImpulse(row, row.next_velocity), row.slope};
  }
  // The warm start's velocity is too inaccurate to show that a motor has left its limit.
  if (Held == Hold::kWarmStart && row.mode == ConstraintMode::kBounded && row.impulse != 0 &&
      row.group < 0 && row.slope > 0 && law.mode != ConstraintMode::kFree) {
    const double bound = row.impulse > 0 ? row.upper : row.lower;
    if (std::abs(bound) < kInfinity) law.impulse = bound;
  }
  row.impulse = law.impulse;
  row.mode = law.mode;
  row.tangent = law.slope;
  return held;
}

template <Hold Held>
inline bool UpdatePair(const Problem& problem, ConstraintRow& first, ConstraintRow& second) {
  const Vec2 velocity(first.next_velocity, second.next_velocity);
  const Vec2 previous(first.impulse, second.impulse);
  const double load = problem.rows.groups[first.group].load;
  const bool was_free = first.mode == ConstraintMode::kFree;
  PairLaw law = UnboundedPair(first, second, velocity);
  bool held = Held == Hold::kWarmStart && was_free && CanHold(problem, first);
  if (!held && !IsWithinEllipse(first, second, law.impulse, load)) {
    if (Held == Hold::kWarmStart && first.mode == ConstraintMode::kFrictionBound &&
        !previous.isZero(0)) {
      // The direction of sliding changes less than the warm start suggests, so the law is
      // linearised about the previous direction.
      const Vec2 steady = -std::sqrt(velocity.squaredNorm() / previous.squaredNorm()) * previous;
      const Vec2 offset = velocity - steady;
      law = EvaluatePair(first, second, steady, load);
      law.impulse -= law.slope.cwiseProduct(offset) + law.cross * offset.reverse();
    } else {
      const PairLaw bounded = BoundPair(first, second, law.impulse, load);
      held = Held == Hold::kReversed && !was_free && bounded.impulse.dot(previous) < 0 &&
             CanHold(problem, first);
      if (!held) law = bounded;
    }
  }
  first.impulse = law.impulse.x();
  second.impulse = law.impulse.y();
  first.mode = second.mode = law.mode;
  first.tangent = law.slope.x();
  second.tangent = law.slope.y();
  first.cross = law.cross;
  return held;
}

// As a wheel rolls from one triangle to the next, its load passes from one contact point to
// another. With both active it would be wedged between two nearly parallel normals, and the next
// Newton step would be far off. So if only one was active before, only the strongest stays active.
// Returns whether any was released.
bool HandOverLoads(ConstraintSet& set, std::span<double> residual, bool is_warm_start) {
  bool handed_over = false;
  for (FrictionGroup& group : set.groups) {
    if (group.first_friction - group.begin < 2) continue;
    const int before =
        std::exchange(group.active_normals, set.CountFree(group.begin, group.first_friction));
    if (group.active_normals < 2 || before > 1 || group.handovers >= kMaxHandovers) continue;
    const std::span<ConstraintRow> normals(&set.rows[group.begin], &set.rows[group.first_friction]);
    const ConstraintRow* strongest =
        &*std::ranges::max_element(normals, {}, &ConstraintRow::impulse);
    for (ConstraintRow& row : normals) {
      if (&row == strongest) continue;
      set.ApplyImpulse(row, -row.impulse, residual);
      row.impulse = row.tangent = 0;
      row.mode = ConstraintMode::kBounded;
    }
    group.active_normals = 1;
    if (!is_warm_start) ++group.handovers;
    handed_over = true;
  }
  return handed_over;
}

}  // namespace

bool EvaluateIfAllFree(Problem& problem, std::span<double> residual) {
  ConstraintSet& set = problem.rows;
  const auto is_free = [](const ConstraintRow& row) { return row.mode == ConstraintMode::kFree; };
  if (!std::ranges::all_of(set.rows, is_free)) return false;
  std::ranges::fill(problem.change, 0);
  std::ranges::copy(problem.impulse, residual.begin());
  Vec6 base_residual = Vec6::Load(problem.impulse.data());
  for (ConstraintRow& row : set.rows) {
    const double applied = row.impulse = UnboundedImpulse(row, row.velocity);
    row.next_velocity = row.velocity;
    row.tangent = row.slope;
    row.cross = 0;
    if (row.has_base) base_residual += applied * row.base_jacobian;
    for (const auto& [dof, weight] : set.EntriesOf(row)) residual[dof] += weight * applied;
  }
  base_residual.Store(residual.data());
  return true;
}

template <Hold Held>
bool EvaluateConstraints(Problem& problem, std::span<double> residual) {
  ConstraintSet& set = problem.rows;
  const double* change = problem.change.data();
  const double* impulse = problem.impulse.data();
  const JacobianEntry* entries = set.entries.data();
  problem.inertia.Multiply(problem.change, residual);
  const Vec6 base_change = Vec6::Load(change);
  Vec6 base_residual = Vec6::Load(impulse) - Vec6::Load(residual.data());
  for (size_t i = kBaseDofs; i < residual.size(); ++i) residual[i] = impulse[i] - residual[i];

  bool held = false;
  for (ConstraintRow *row = set.rows.data(), *end = row + set.size(); row != end; ++row) {
    const JacobianEntry* a = entries + row->begin;
    const ptrdiff_t count = row->end - row->begin;
    if (!row->paired) {
      double velocity = row->velocity;
      if (row->has_base) velocity += row->base_jacobian.Dot(base_change);
      for (ptrdiff_t k = 0; k < count; ++k) velocity += a[k].weight * change[a[k].dof];
      row->next_velocity = velocity;
      held |= UpdateScalar<Held>(problem, *row);
      const double applied = row->impulse;
      if (applied == 0) continue;
      if (row->has_base) base_residual += applied * row->base_jacobian;
      for (ptrdiff_t k = 0; k < count; ++k) residual[a[k].dof] += a[k].weight * applied;
      continue;
    }
    ConstraintRow& first = *row;
    ConstraintRow& second = *++row;
    const JacobianEntry* b = a + count;
    Vec2 velocity(first.velocity, second.velocity);
    if (first.has_base)
      velocity += Vec2(first.base_jacobian.Dot(base_change), second.base_jacobian.Dot(base_change));
    for (ptrdiff_t k = 0; k < count; ++k)
      velocity += Vec2(a[k].weight, b[k].weight) * change[a[k].dof];
    first.next_velocity = velocity.x();
    second.next_velocity = velocity.y();
    held |= UpdatePair<Held>(problem, first, second);
    const Vec2 applied(first.impulse, second.impulse);
    if (first.has_base)
      base_residual += applied.x() * first.base_jacobian + applied.y() * second.base_jacobian;
    for (ptrdiff_t k = 0; k < count; ++k)
      residual[a[k].dof] += applied.dot(Vec2(a[k].weight, b[k].weight));
  }
  base_residual.Store(residual.data());
  if (Held != Hold::kNone) held |= HandOverLoads(set, residual, Held == Hold::kWarmStart);
  return held;
}

template bool EvaluateConstraints<Hold::kNone>(Problem&, std::span<double>);
template bool EvaluateConstraints<Hold::kWarmStart>(Problem&, std::span<double>);
template bool EvaluateConstraints<Hold::kReversed>(Problem&, std::span<double>);

}  // namespace rodasolo
