// The part of the solver that finds every row's impulse and tangent at a velocity, and what is left
// out of balance. Which modes it holds rows in decides how soon whole steps end, but not where.
#include <algorithm>
#include <cmath>
#include <utility>

#include "dynamics/row_law.h"
#include "dynamics/solver.h"

namespace rodasolo {
namespace {

constexpr int kMaxPasses = 2;  // There and back shows that both contacts carry the wheel.

}  // namespace

bool Solver::CanHold(const Row& row) const {
  return row.slope != 0 && (row.group < 0 || problem_->rows.groups[row.group].load > least_load_);
}

// Each of these two takes rows with their new velocities and their last solution. It returns
// whether it held them.
//
// A hard row's free range is so narrow that a whole step jumps from one bound to the other, over
// it. So a row that has reversed is taken as free, and the next step finds out whether it is.
template <Solver::Hold Held>
inline bool Solver::SettleScalar(Row& row) const {
  ScalarLaw law = EvaluateScalar(row, row.next_velocity, LimitOf(row));
  const bool was_free = row.mode == RowMode::kFree;
  bool held = false;
  if (Held != Hold::kNone && law.mode != RowMode::kFree) {
    const bool reversed = law.impulse * row.impulse <= 0 && law.impulse != row.impulse;
    held = (Held == Hold::kGuess ? was_free : !was_free && reversed) && CanHold(row);
    if (held) law = {UnboundedImpulse(row, row.next_velocity), row.slope};
  }
  // A guessed velocity is far too coarse to tell that a motor has left its limit.
  if (Held == Hold::kGuess && row.mode == RowMode::kBounded && row.impulse != 0 && row.group < 0 &&
      row.slope > 0 && law.mode != RowMode::kFree) {
    const double bound = row.impulse > 0 ? row.upper : row.lower;
    if (std::abs(bound) < kInfinity) law.impulse = bound;
  }
  row.impulse = law.impulse;
  row.mode = law.mode;
  row.tangent = law.slope;
  return held;
}

template <Solver::Hold Held>
inline bool Solver::SettlePair(Row& first, Row& second) const {
  const Vec2 velocity(first.next_velocity, second.next_velocity);
  const Vec2 last(first.impulse, second.impulse);
  const double load = problem_->rows.groups[first.group].load;
  const bool was_free = first.mode == RowMode::kFree;
  PairLaw law = UnboundedPair(first, second, velocity);
  bool held = Held == Hold::kGuess && was_free && CanHold(first);
  if (!held && !IsWithinEllipse(first, second, law.impulse, load)) {
    if (Held == Hold::kGuess && first.mode == RowMode::kLoadBound && !last.isZero(0)) {
      // A wheel slides more steadily than the guess says, so the law is taken as straight about
      // the direction that it had.
      const Vec2 steady = -std::sqrt(velocity.squaredNorm() / last.squaredNorm()) * last;
      const Vec2 apart = velocity - steady;
      law = EvaluatePair(first, second, steady, load);
      law.impulse -= law.slope.cwiseProduct(apart) + law.cross * apart.reverse();
    } else {
      const PairLaw bounded = BoundPair(first, second, law.impulse, load);
      held =
          Held == Hold::kReversed && !was_free && bounded.impulse.dot(last) < 0 && CanHold(first);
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

// If every row was free, the first step is linear, and ends at the same place from any guess. So it
// starts from no change, which is quicker to evaluate. Returns whether they all were.
bool Solver::GuessAllFree() {
  RowSet& set = problem_->rows;
  const auto is_free = [](const Row& row) { return row.mode == RowMode::kFree; };
  if (!std::ranges::all_of(set.rows, is_free)) return false;
  std::ranges::fill(problem_->change, 0);
  std::ranges::copy(problem_->impulse, residual_.begin());
  Head residual_head = Head::Load(problem_->impulse.data());
  for (Row& row : set.rows) {
    const double push = row.impulse = UnboundedImpulse(row, row.velocity);
    row.next_velocity = row.velocity;
    row.tangent = row.slope;
    row.cross = 0;
    if (row.has_head) residual_head += push * row.head;
    for (const auto& [dof, weight] : set.EntriesOf(row)) residual_[dof] += weight * push;
  }
  residual_head.Store(residual_.data());
  return true;
}

// Returns whether any row was held.
template <Solver::Hold Held>
bool Solver::Evaluate() {
  RowSet& set = problem_->rows;
  const double* change = problem_->change.data();
  const double* impulse = problem_->impulse.data();
  const JacobianEntry* entries = set.entries.data();
  double* residual = residual_.data();
  problem_->inertia.Multiply(problem_->change, residual_);
  const Head change_head = Head::Load(change);
  Head residual_head = Head::Load(impulse) - Head::Load(residual);
  for (size_t i = kHeadDofs; i < residual_.size(); ++i) residual[i] = impulse[i] - residual[i];

  bool held = false;
  for (Row *row = set.rows.data(), *end = row + set.size(); row != end; ++row) {
    const JacobianEntry* a = entries + row->begin;
    const ptrdiff_t count = row->end - row->begin;
    if (!row->paired) {
      double velocity = row->velocity;
      if (row->has_head) velocity += row->head.Dot(change_head);
      for (ptrdiff_t k = 0; k < count; ++k) velocity += a[k].weight * change[a[k].dof];
      row->next_velocity = velocity;
      held |= SettleScalar<Held>(*row);
      const double push = row->impulse;
      if (push == 0) continue;
      if (row->has_head) residual_head += push * row->head;
      for (ptrdiff_t k = 0; k < count; ++k) residual[a[k].dof] += a[k].weight * push;
      continue;
    }
    Row& first = *row;
    Row& second = *++row;
    const JacobianEntry* b = a + count;
    Vec2 velocity(first.velocity, second.velocity);
    if (first.has_head) velocity += Vec2(first.head.Dot(change_head), second.head.Dot(change_head));
    for (ptrdiff_t k = 0; k < count; ++k)
      velocity += Vec2(a[k].weight, b[k].weight) * change[a[k].dof];
    first.next_velocity = velocity.x();
    second.next_velocity = velocity.y();
    held |= SettlePair<Held>(first, second);
    const Vec2 push(first.impulse, second.impulse);
    if (first.has_head) residual_head += push.x() * first.head + push.y() * second.head;
    for (ptrdiff_t k = 0; k < count; ++k)
      residual[a[k].dof] += push.dot(Vec2(a[k].weight, b[k].weight));
  }
  residual_head.Store(residual);
  if (Held != Hold::kNone) held |= PassLoadsOn(Held == Hold::kGuess);
  return held;
}

template bool Solver::Evaluate<Solver::Hold::kNone>();
template bool Solver::Evaluate<Solver::Hold::kGuess>();
template bool Solver::Evaluate<Solver::Hold::kReversed>();

// As a wheel rolls from one triangle to the next, its load passes from one contact to another.
// Both at once would wedge it between two normals that hardly differ, and throw the next step far
// off. So where one pushed before, only the one that now pushes hardest stays. Returns whether it
// let any go.
bool Solver::PassLoadsOn(bool is_guess) {
  RowSet& set = problem_->rows;
  bool passed = false;
  for (RowGroup& group : set.groups) {
    if (group.loaded - group.begin < 2) continue;
    const int before = std::exchange(group.pushing, set.CountFree(group.begin, group.loaded));
    if (group.pushing < 2 || before > 1 || group.passes >= kMaxPasses) continue;
    const std::span<Row> normals(&set.rows[group.begin], &set.rows[group.loaded]);
    const Row* hardest = &*std::ranges::max_element(normals, {}, &Row::impulse);
    for (Row& row : normals) {
      if (&row == hardest) continue;
      set.Spread(row, -row.impulse, residual_);
      row.impulse = row.tangent = 0;
      row.mode = RowMode::kBounded;
    }
    group.pushing = 1;
    if (!is_guess) ++group.passes;
    passed = true;
  }
  return passed;
}

}  // namespace rodasolo
