#include "multibody/island.h"

#include <algorithm>
#include <cmath>

#include "multibody/integrator.h"
#include "multibody/joint_constraints.h"

namespace rodasolo {

void Island::Begin(std::span<const MultibodyView> bodies, std::span<const int> indices,
                   const DynamicsSettings& settings, double dt) {
  bodies_ = bodies;
  settings_ = &settings;
  dt_ = dt;
  if (offsets_.size() < bodies.size()) offsets_.resize(bodies.size());
  members_.resize(indices.size());
  int dofs = 0;
  for (size_t i = 0; i < indices.size(); ++i) {
    Member& member = members_[i];
    member.body = &bodies[indices[i]];
    member.offset = offsets_[indices[i]] = dofs;
    member.base_wrench = member.body->workspace.external_wrench;
    member.inertial_error = kInfinity;
    dofs += member.body->model.dofs();
  }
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
    WarmStart(member.body->state.cache.rows, std::span(set.rows).subspan(member.first_row));
  }
  for (FrictionGroup& group : set.groups) {
    if (group.load > 0) continue;
    for (int i = group.begin; i < group.first_friction; ++i) group.load += set.rows[i].impulse;
  }
}

ConstraintBuilder Island::BuilderFor(const Member& member) {
  return {*member.body,  member.offset, dt_,     *settings_,
          problem_.rows, contact_rows_, bodies_, offsets_};
}

void Island::JoinSparsities() {
  const ConstraintSet& set = problem_.rows;
  joined_sparsity_.Reset(static_cast<int>(set.start_velocity.size()));
  for (const Member& member : members_) {
    const Sparsity& own = member.body->model.sparsity;
    for (int i = 0; i < own.size(); ++i) {
      for (int j = 0; j < kBaseDofs; ++j) joined_sparsity_.Join(std::array{i, j}, member.offset);
      for (const int j : own.Columns(i)) joined_sparsity_.Join(std::array{i, j}, member.offset);
    }
  }
  for (const ConstraintRow& row : set.rows) {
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
    if (last_change.empty()) std::ranges::fill(own(problem_.change), 0);
    std::ranges::copy(last_change, own(problem_.change).begin());
    const std::span<double> force = own(applied_impulse_);
    dynamics_.ComputeMassMatrixAndGravity(body, settings_->gravity, member.offset, problem_.inertia,
                                          force);
    const Vec6 external = Vec6::Of(member.base_wrench.force, member.base_wrench.torque);
    (dt_ * (Vec6::Load(force.data()) + external)).Store(force.data());

    // The second term is the rounding error of a hard constraint.
    const double tolerance =
        model.mass * (settings_->tolerance * settings_->ScaleGravity() * dt_ + 1e-9);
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
  ConstraintBuilder builder = BuilderFor(members_[0]);
  converged_ = solver_.Solve(problem_, settings_->max_iterations);
  while (AddViolatedLimits(builder, problem_.change, deferred_limits_)) {
    members_[0].end_row = problem_.rows.size();
    converged_ = solver_.Solve(problem_, settings_->max_iterations);
  }
}

bool Island::RefineInertialForces() {
  bool changed = false;
  for (Member& member : members_) changed |= RefineInertialForces(member);
  return changed;
}

// Inertial forces that are evaluated at the start velocity add energy to a tumbling body. At the
// step's mean velocity (the implicit midpoint rule) they conserve it, so they are iterated to there
// once the body rotates fast enough to matter. If it rotates too far in one step for that to
// converge, they are dropped, which adds no energy either.
bool Island::RefineInertialForces(Member& member) {
  constexpr double kSlowRotation = 0.5;  // rad/s.
  if (member.inertial_error == 0) return false;
  const MultibodyView& body = *member.body;
  const MultibodyModel& model = body.model;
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
  if (fastest < kSlowRotation && member.first_contact != member.end_contact) return false;

  const auto applied = applied_impulse_.begin() + member.offset;
  const auto impulse = problem_.impulse.begin() + member.offset;
  refined_impulse_.assign(applied, applied + model.dofs());
  dynamics_.AddInertialForces(body, mean_velocity_, dt_, refined_impulse_);
  double error = 0;
  for (int i = 0; i < model.dofs(); ++i) {
    error = std::max(
        error, std::abs(refined_impulse_[i] - impulse[i]) / problem_.tolerance[member.offset + i]);
  }
  if (error < 10) return false;
  const bool converges = error < member.inertial_error && fastest * dt_ < 1;
  member.inertial_error = converges ? error : 0;
  std::copy_n(converges ? refined_impulse_.begin() : applied, dofs, impulse);
  return true;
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
