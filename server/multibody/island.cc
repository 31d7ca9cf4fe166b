#include "multibody/island.h"

#include <algorithm>
#include <cmath>

#include "multibody/integrator.h"
#include "multibody/joint_constraints.h"
#include "solver/interior_point/interior_point_solver.h"

namespace rodasolo {
namespace {

// The NewtonSolver's iteration takes cubic time in the members, and needs more iterations with more
// contacts. Above this many DOFs the InteriorPointSolver is faster.
constexpr int kMaxSmallDofs = 48;
constexpr size_t kMaxSearchedRows = 128;  // For more rows, the warm start sorts them.

}  // namespace

Island::Island() : interior_point_(std::make_unique<InteriorPointSolver>()) {}
Island::~Island() = default;

void Island::Begin(std::span<const MultibodyView> bodies, std::span<const int> indices,
                   const DynamicsSettings& settings, double dt) {
  bodies_ = bodies;
  settings_ = &settings;
  dt_ = dt;
  if (offsets_.size() < bodies.size()) offsets_.resize(bodies.size());
  members_.resize(indices.size());
  int dofs = 0;
  heaviest_mass_ = 0;
  for (size_t i = 0; i < indices.size(); ++i) {
    Member& member = members_[i];
    member.body = &bodies[indices[i]];
    member.offset = offsets_[indices[i]] = dofs;
    member.base_wrench = member.body->workspace.external_wrench;
    member.inertial_error = kInfinity;
    dofs += member.body->model.dofs();
    heaviest_mass_ = std::max(heaviest_mass_, member.body->model.mass);
  }
  is_large_ = members_.size() > 1 && dofs > kMaxSmallDofs;
  problem_.rows.start_velocity.resize(dofs);
  for (const Member& member : members_) {
    const MultibodyState& state = member.body->state;
    double* velocity = &problem_.rows.start_velocity[member.offset];
    Vec6::Of(state.base.linear_velocity, state.base.angular_velocity).Store(velocity);
    std::ranges::copy(state.rates, velocity + kBaseDofs);
  }
}

void Island::BuildConstraints(absl::FunctionRef<void(int, ConstraintBuilder&)> add_more) {
  ConstraintSet& set = problem_.rows;
  set.Clear();
  contact_rows_.clear();
  deferred_limits_.clear();
  for (int i = 0; i < std::ssize(members_); ++i) {
    Member& member = members_[i];
    ConstraintBuilder builder = BuilderFor(member);
    member.first_row = set.size();
    member.first_contact = static_cast<int>(contact_rows_.size());
    AddJointConstraints(builder, members_.size() == 1 ? &deferred_limits_ : nullptr);
    add_more(i, builder);
    member.end_row = set.size();
    member.end_contact = static_cast<int>(contact_rows_.size());
    const std::vector<CachedConstraint>& cache = member.body->state.cache.rows;
    const std::span<ConstraintRow> rows = std::span(set.rows).subspan(member.first_row);
    if (cache.size() <= kMaxSearchedRows) {
      WarmStart(cache, rows);
    } else {
      WarmStartMany(cache, rows, scratch_cache_);
    }
  }
  for (FrictionGroup& group : set.groups) {
    if (group.load > 0) continue;
    for (int i = group.begin; i < group.first_friction; ++i) group.load += set.rows[i].impulse;
  }
}

ConstraintBuilder Island::BuilderFor(const Member& member) {
  return {*member.body,  member.offset, dt_,      *settings_,    problem_.rows,
          contact_rows_, bodies_,       offsets_, heaviest_mass_};
}

// A large island's contacts are left out, since its solver has a matrix of its own for them.
void Island::JoinSparsities() {
  const ConstraintSet& set = problem_.rows;
  const int dofs = static_cast<int>(set.start_velocity.size());
  int widest = 0;
  for (const Member& member : members_) widest = std::max(widest, member.body->model.dofs());
  joined_sparsity_.Reset(dofs, is_large_ ? widest : dofs);
  for (const Member& member : members_) {
    const Sparsity& own = member.body->model.sparsity;
    for (int i = 0; i < own.size(); ++i) {
      for (int j = 0; j < kBaseDofs; ++j) joined_sparsity_.Join(std::array{i, j}, member.offset);
      for (const int j : own.Columns(i)) joined_sparsity_.Join(std::array{i, j}, member.offset);
    }
  }
  for (const ConstraintRow& row : std::span(set.rows).first(is_large_ ? 0 : set.rows.size())) {
    joined_dofs_.clear();
    for (const JacobianEntry& entry : set.EntriesOf(row)) joined_dofs_.push_back(entry.dof);
    joined_sparsity_.Join(joined_dofs_);
  }
  joined_sparsity_.AddFillIn();
}

void Island::BuildMassMatrix() {
  const ConstraintSet& set = problem_.rows;
  const size_t dofs = set.start_velocity.size();
  // A single member's contact with another collider is with one of its own.
  const MultibodyView& first = *members_[0].body;
  const bool is_joined =
      members_.size() > 1 || (!first.model.self_pairs.empty() &&
                              std::ranges::any_of(first.workspace.contacts, [](const Contact& at) {
                                return at.other.has_value();
                              }));
  if (is_joined) JoinSparsities();
  problem_.inertia.Reset(is_joined ? joined_sparsity_ : first.model.sparsity);

  for (auto* list : {&applied_impulse_, &problem_.impulse, &problem_.tolerance, &problem_.change}) {
    if (list->size() != dofs) list->resize(dofs);
  }
  problem_.load_tolerance = kInfinity;
  for (const Member& member : members_) {
    const MultibodyView& body = *member.body;
    const MultibodyModel& model = body.model;
    const auto own = [&](auto& all) { return std::span(all).subspan(member.offset, model.dofs()); };
    const std::vector<double>& last_change = body.state.cache.velocity_change;
    if (last_change.empty() || is_large_) {
      std::ranges::fill(own(problem_.change), 0);
    } else {
      std::ranges::copy(last_change, own(problem_.change).begin());
    }
    const std::span<double> force = own(applied_impulse_);
    dynamics_.ComputeMassMatrixAndGravity(body, settings_->gravity, member.offset, problem_.inertia,
                                          force);
    const Vec6 external = Vec6::Of(member.base_wrench.force, member.base_wrench.torque);
    (dt_ * (Vec6::Load(force.data()) + external)).Store(force.data());

    // The second term is the rounding error of a hard constraint.
    const double rounding = 1e-9 * std::min(kMaxMassRatio, heaviest_mass_ / model.mass);
    const double tolerance =
        model.mass * (settings_->tolerance * settings_->ScaleGravity() * dt_ + rounding);
    const std::span<double> tolerances = own(problem_.tolerance);
    problem_.load_tolerance = std::min(problem_.load_tolerance, tolerance);
    (tolerance * Vec6::Of(Vec3::Ones(), Vec3::Constant(model.length))).Store(tolerances.data());

    for (size_t j = 0; j < model.joints.size(); ++j) {
      // The spring and the damper are implicit, which allows a joint with no mass:
      //   f = -k·(q - rest) - (c + h·k)·(v + Δv).
      const JointModel& joint = model.joints[j];
      const int dof = kBaseDofs + static_cast<int>(j);
      const double damping = joint.damping + dt_ * joint.stiffness;
      problem_.inertia.entry(member.offset + dof, member.offset + dof) += dt_ * damping;
      force[dof] = dt_ * (force[dof] - joint.stiffness * (body.state.positions[j] - joint.rest) -
                          damping * body.state.rates[j]);
      tolerances[dof] = tolerance * joint.lever;
    }
    std::ranges::copy(force, own(problem_.impulse).begin());
    dynamics_.AddInertialForces(body, own(set.start_velocity), dt_, own(problem_.impulse));
  }
}

void Island::Solve() {
  if (is_large_) {
    converged_ = SolveByInteriorPoint([this](int pass) { UpdateInertialForces(pass); });
    return;
  }
  ConstraintBuilder builder = BuilderFor(members_[0]);
  converged_ = solver_.Solve(problem_, settings_->max_iterations);
  while (AddViolatedLimits(builder, problem_.change, deferred_limits_)) {
    members_[0].end_row = problem_.rows.size();
    converged_ = solver_.Solve(problem_, settings_->max_iterations);
  }
  if (converged_ || (members_.size() == 1 && !members_[0].body->model.is_loose())) return;
  // Friction's fixed point may be found from other loads.
  SolveByInteriorPoint([](int /*pass*/) {});
  converged_ = solver_.Solve(problem_, settings_->max_iterations);
}

bool Island::SolveByInteriorPoint(absl::FunctionRef<void(int pass)> update) {
  problem_.bodies.clear();
  for (const Member& member : members_) {
    problem_.bodies.push_back({member.offset, member.body->model.dofs(), member.body->model.mass});
  }
  problem_.speed_scale = settings_->ScaleGravity() * dt_;
  problem_.gap_tolerance = settings_->tolerance * Square(problem_.speed_scale);
  return interior_point_->Solve(problem_, settings_->max_iterations, update);
}

bool Island::RefineInertialForces() {
  if (is_large_) return false;  // The solve has done it.
  bool changed = false;
  for (Member& member : members_) changed |= RefineInertialForces(member);
  return changed;
}

// Sets `mean_velocity_` over the step, and returns the fastest rotation (rad/s) but a wheel's.
inline double Island::FindMeanVelocity(const Member& member) {
  const MultibodyModel& model = member.body->model;
  const auto dofs = static_cast<size_t>(model.dofs());
  mean_velocity_.resize(dofs);
  for (size_t i = 0; i < dofs; ++i) {
    mean_velocity_[i] =
        problem_.rows.start_velocity[member.offset + i] + problem_.change[member.offset + i] / 2;
  }
  double fastest = Eigen::Map<Vec3>(&mean_velocity_[3]).norm();
  for (int j = 0; j < model.link_count; ++j) {
    fastest = std::max(fastest, std::abs(mean_velocity_[kBaseDofs + j]));
  }
  return fastest;
}

// Sets `refined_impulse_` at that velocity, and returns how far it is from the problem's, in
// tolerances.
double Island::FindInertialForces(const Member& member) {
  const int dofs = member.body->model.dofs();
  const auto applied = applied_impulse_.begin() + member.offset;
  const auto impulse = problem_.impulse.begin() + member.offset;
  refined_impulse_.assign(applied, applied + dofs);
  dynamics_.AddInertialForces(*member.body, mean_velocity_, dt_, refined_impulse_);
  double error = 0;
  for (int i = 0; i < dofs; ++i) {
    error = std::max(
        error, std::abs(refined_impulse_[i] - impulse[i]) / problem_.tolerance[member.offset + i]);
  }
  return error;
}

// Inertial forces that are evaluated at the start velocity add energy to a tumbling body. At the
// step's mean velocity (the implicit midpoint rule) they conserve it, so they are iterated to there
// once the body rotates fast enough to matter. If it rotates too far in one step for that to
// converge, they are dropped, which adds no energy either.
bool Island::RefineInertialForces(Member& member) {
  constexpr double kSlowRotation = 0.5;  // rad/s.
  if (member.inertial_error == 0) return false;
  const double fastest = FindMeanVelocity(member);
  if (fastest < kSlowRotation && member.first_contact != member.end_contact) return false;
  const double error = FindInertialForces(member);
  if (error < 10) return false;
  const bool converges = error < member.inertial_error && fastest * dt_ < 1;
  member.inertial_error = converges ? error : 0;
  std::copy_n(converges ? refined_impulse_.begin() : applied_impulse_.begin() + member.offset,
              refined_impulse_.size(), problem_.impulse.begin() + member.offset);
  return true;
}

// The same within a large island's solve, which would cost too much to repeat. The velocities are
// still changing then, so only an error far above all the earlier ones shows divergence.
void Island::UpdateInertialForces(int pass) {
  for (Member& member : members_) {
    if (pass > 0 && member.inertial_error == 0) continue;
    const double fastest = FindMeanVelocity(member);
    const double error = std::max(10.0, FindInertialForces(member));
    const double largest = pass == 0 ? 0 : member.inertial_error;
    const bool diverges = pass > 2 && !(error < 2 * largest);
    member.inertial_error = diverges ? 0 : std::max(error, largest);
    const bool applies = !diverges && fastest * dt_ < 1;
    std::copy_n(applies ? refined_impulse_.begin() : applied_impulse_.begin() + member.offset,
                refined_impulse_.size(), problem_.impulse.begin() + member.offset);
  }
}

void Island::Integrate(int index, bool may_fly, MultibodyState& state) const {
  const Member& member = members_[index];
  const std::span<const double> change = VelocityChangeOf(member);
  state.cache.velocity_change.assign(change.begin(), change.end());
  state.cache.rows.resize(member.end_row - member.first_row);
  CachedConstraint* cached = state.cache.rows.data();
  for (const ConstraintRow& row : RowsOf(member)) *cached++ = {row.key, row.mode, row.impulse};

  const auto pushes = [this](const ContactRow& contact) {
    return contact.is_normal && problem_.rows.rows[contact.row].impulse != 0;
  };
  const MultibodyModel& model = member.body->model;
  Kinematics& kinematics = member.body->workspace.kinematics;
  if (may_fly && members_.size() == 1 && std::ranges::none_of(contact_rows_, pushes)) {
    IntegrateFlight(model, change, Vec3(&applied_impulse_[member.offset]), dt_, state, kinematics);
  } else {
    rodasolo::Integrate(model, change, dt_, state, kinematics);
  }
}

}  // namespace rodasolo
