// Places the InteriorPointSolver's iterate inside its bounds: at the start, and when the loads
// change.
#include <algorithm>
#include <cmath>

#include "solver/interior_point/interior_point_solver.h"

namespace rodasolo {
namespace {

// max(0, x), smoothed so that Smooth(x)·Smooth(-x) = `product`.
double Smooth(double x, double product) {
  const double root = std::sqrt(x * x + 4 * product);
  return x > 0 ? (root + x) / 2 : 2 * product / (root - x);
}

// The same for a clamp.
double SmoothClamp(double x, double lower, double upper, double product) {
  if (lower == -kInfinity && upper == kInfinity) return x;
  const double half = (upper - lower) / 2;
  const auto inside = [&](double bound, double room) {
    return std::min(half, std::max(Smooth(room, product), 1e-10 * std::abs(bound)));
  };
  return x - lower < upper - x ? lower + inside(lower, x - lower)
                               : upper - inside(upper, upper - x);
}

bool HasFrictionLimit(const ConstraintRow& row) { return row.group >= 0 && row.ratio < kInfinity; }

}  // namespace

void InteriorPointSolver::ReadRows() {
  const Problem& problem = *problem_;
  const ConstraintSet& set = problem.rows;
  for (auto* list : {&masses_, &mobilities_, &product_}) list->resize(problem.change.size());
  for (const auto& [offset, dofs, mass] : problem.bodies) {
    for (int dof = offset; dof < offset + dofs; ++dof) {
      masses_[dof] = mass;
      // A DOF's tolerance is proportional to its lever.
      mobilities_[dof] = Square(problem.tolerance[offset] / problem.tolerance[dof]) / mass;
    }
  }
  rows_.resize(set.size());
  for (auto* list : {&scales_, &diagonal_, &right_, &work_}) list->resize(set.size());
  cross_.assign(set.size(), 0);
  for (int i = 0; i < set.size(); ++i) {
    const ConstraintRow& given = set.rows[i];
    const bool is_limited = HasFrictionLimit(given);
    const double scale = scales_[i] = is_limited && given.ratio > 0 ? given.ratio : 1;
    double mass = given.has_base ? masses_[0] : kInfinity;
    double mobility = 0;
    for (int dof = 0; given.has_base && dof < kBaseDofs; ++dof)
      mobility += Square(given.base_jacobian[dof]) * mobilities_[dof];
    for (const auto& [dof, weight] : set.EntriesOf(given)) {
      mass = std::min(mass, masses_[dof]);
      mobility += Square(weight) * mobilities_[dof];
    }
    Row& row = rows_[i] = {.mass = mass};
    const bool has_no_grip = is_limited && !(given.ratio > 0);
    row.is_constant =
        has_no_grip || !(given.lower < given.upper) || (given.slope == 0 && !is_limited);
    if (row.is_constant) {
      if (!has_no_grip)
        row.impulse = std::clamp(given.impulse_at_target, given.lower, given.upper) / scale;
      continue;
    }
    mobility = std::max(mobility, 1e-12 / mass);  // A contact with itself may move nothing.
    // A constant force that friction limits becomes a negligible damper.
    const double slope = given.slope > 0 ? given.slope : 1e-9 / mobility;
    row.compliance = scale * scale / slope;
    row.inertia = 1 / (row.compliance + scale * scale * mobility);
    row.impulse = given.impulse / scale;
    row.error = scale * ((given.impulse - given.impulse_at_target) / slope + given.velocity +
                         set.Dot(given, problem.change) - given.target);
  }
}

// J. A start that is much nearer to the boundary than to the solution allows only short steps, so
// the gap is the mean energy of the warm start's errors.
double InteriorPointSolver::ChooseFirstGap() {
  const ConstraintSet& set = problem_->rows;
  constexpr double kMinEnergy = 1e-4;  // Of the heaviest body's, at the problem's speed scale.
  double energy = 0;
  double heaviest = 0;
  for (const BodyDofs& body : problem_->bodies) heaviest = std::max(heaviest, body.mass);
  for (int i = 0; i < set.size(); ++i) {
    const Row& row = rows_[i];
    work_[i] = row.impulse;
    if (row.is_constant || set.rows[i].group >= 0) continue;
    work_[i] =
        std::clamp(row.impulse - row.inertia * row.error, set.rows[i].lower, set.rows[i].upper);
    energy += Square(work_[i] - row.impulse) / row.inertia;
  }
  direction_ = imbalance_;
  system_.AddTransposed(work_, direction_);
  for (int dof = 0; dof < std::ssize(masses_); ++dof)
    energy += Square(direction_[system_.IndexOf(dof)]) * mobilities_[dof];
  return std::max(energy / std::max(1, set.size()),
                  kMinEnergy * heaviest * Square(problem_->speed_scale));
}

void InteriorPointSolver::CenterRow(int index, double gap) {
  const ConstraintRow& given = problem_->rows.rows[index];
  Row& row = rows_[index];
  if (row.is_constant) return;
  double lower = given.lower / scales_[index];
  double upper = given.upper / scales_[index];
  double load = kInfinity;
  if (HasFrictionLimit(given)) {
    // The friction limit overrides a bound that excludes 0.
    load = problem_->rows.groups[given.group].load;
    lower = std::min(lower, 0.0);
    upper = std::max(upper, 0.0);
  }
  const double impulse = SmoothClamp(row.impulse - row.inertia * row.error, std::max(lower, -load),
                                     std::min(upper, load), row.inertia * gap);
  SetImpulse(index, impulse);
  const auto add = [&](double sign, double limit, int group) {
    const double slack = sign * (impulse - limit);
    if (slack < kInfinity) bounds_.push_back({index, group, sign, slack, gap / slack});
  };
  add(1, lower, -1);
  add(-1, upper, -1);
  add(1, -load, given.group);
  add(-1, load, given.group);
}

void InteriorPointSolver::SetImpulse(int index, double impulse) {
  Row& row = rows_[index];
  row.error += row.compliance * (impulse - row.impulse);
  row.impulse = impulse;
}

void InteriorPointSolver::CenterPair(ConeBarrier& cone, const Vec2& slip, double gap) {
  const Row& first = rows_[cone.row];
  const Row& second = rows_[cone.row + 1];
  const double inertia = std::min(first.inertia, second.inertia);
  cone.Center(problem_->rows.groups[cone.group].load,
              Vec2(first.impulse, second.impulse) - inertia * slip, inertia, gap);
  SetImpulse(cone.row, cone.slack[1]);
  SetImpulse(cone.row + 1, cone.slack[2]);
}

// Moves the impulses inside their bounds, to where every barrier has that gap (J).
void InteriorPointSolver::Center(double gap) {
  ConstraintSet& set = problem_->rows;
  bounds_.clear();
  cones_.clear();
  for (int i = 0; i < set.size(); ++i) {
    if (set.rows[i].group < 0) CenterRow(i, gap);
  }
  for (FrictionGroup& group : set.groups) {
    double load = 0;
    for (int i = group.begin; i < group.first_friction; ++i) load += rows_[i].impulse;
    group.load = std::max(load, problem_->MinLoad());
  }
  for (int i = 0; i < set.size(); ++i) {
    const ConstraintRow& row = set.rows[i];
    if (!row.paired) {
      if (row.group >= 0) CenterRow(i, gap);
      continue;
    }
    cones_.push_back({.row = i, .group = row.group});
    CenterPair(cones_.back(), {rows_[i].error, rows_[i + 1].error}, gap);
    ++i;
  }
}

// Keeps a single row within a load that has changed. Each of its bounds keeps its gap.
void InteriorPointSolver::FollowLoad(std::span<BoundBarrier> bounds) {
  const int index = bounds.front().row;
  const int group = bounds.back().group;
  if (group < 0 || load_steps_[group] == 0) return;
  const double step = load_steps_[group];
  const double load = problem_->rows.groups[group].load;
  const double before = rows_[index].impulse;
  if (step < 0 && 2 * std::abs(before) > load) SetImpulse(index, before * load / (load - step));
  const double impulse = rows_[index].impulse;
  for (BoundBarrier& bound : bounds) {
    const double gap = bound.Gap();
    bound.slack = bound.group < 0 ? bound.slack + bound.sign * (impulse - before)
                                  : std::max(1e-12 * load, load + bound.sign * impulse);
    bound.dual = gap / bound.slack;
  }
}

// Sets each group's load to its normal impulse.
void InteriorPointSolver::UpdateLoads() {
  constexpr double kMinChange = 1e-3;  // Of the load.
  load_steps_.clear();
  for (FrictionGroup& group : problem_->rows.groups) {
    double normal = 0;
    for (int i = group.begin; i < group.first_friction; ++i) normal += rows_[i].impulse;
    normal = std::max(normal, problem_->MinLoad());
    const bool changes = std::abs(normal - group.load) > kMinChange * group.load;
    load_steps_.push_back(changes ? normal - group.load : 0);
    if (changes) group.load = normal;
  }
  for (ConeBarrier& cone : cones_) {
    if (load_steps_[cone.group] != 0) CenterPair(cone, cone.dual.tail<2>(), cone.Gap());
  }
  for (auto begin = bounds_.begin(), end = begin; begin != bounds_.end(); begin = end) {
    while (end != bounds_.end() && end->row == begin->row) ++end;
    FollowLoad({begin, end});
  }
}

}  // namespace rodasolo
