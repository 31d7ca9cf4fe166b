// Assembles and solves the equations of motion of the multibodies that contacts connect. An island
// usually has a single member. Call the stages in the order in which they are declared.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "multibody/constraint_builder.h"
#include "multibody/dynamics.h"
#include "solver/newton_solver.h"

namespace rodasolo {

class InteriorPointSolver;

// It keeps only scratch memory from one island to the next.
class Island {
 public:
  struct Member {
    const MultibodyView* body = nullptr;
    int offset = 0;  // Of its DOFs.
    // Its constraints are [first_row, end_row), and its contact rows [first_contact, end_contact).
    int first_row = 0;
    int end_row = 0;
    int first_contact = 0;
    int end_contact = 0;
    Wrench base_wrench;         // The external wrench. BuildMassMatrix reads it.
    double inertial_error = 0;  // In tolerances, at the last refinement; 0 once that has failed.
  };

  Island();
  ~Island();

  // `indices` selects the members among `bodies`, in ascending order. `dt` is in s.
  void Begin(std::span<const MultibodyView> bodies, std::span<const int> indices,
             const DynamicsSettings& settings, double dt);

  // For each member, adds its joint constraints, calls `add_more`, and applies the warm start.
  void BuildConstraints(absl::FunctionRef<void(int member, ConstraintBuilder&)> add_more);

  // Also computes the impulses of gravity, joint springs, inertial forces and external wrenches.
  void BuildMassMatrix();

  // It may be called again after the rows have been changed.
  void Solve();

  // Evaluates the inertial forces again at the solution. Returns whether to solve again.
  bool RefineInertialForces();

  // Stores a member's warm start and moves it. `may_fly` is false if forces other than rigid
  // contacts may be supporting it.
  void Integrate(int index, bool may_fly, MultibodyState& state) const;

  Member& member(int index) { return members_[index]; }
  const Member& member(int index) const { return members_[index]; }
  Problem& problem() { return problem_; }
  const Problem& problem() const { return problem_; }
  bool converged() const { return converged_; }

  std::span<const ConstraintRow> RowsOf(const Member& own) const {
    return {problem_.rows.rows.data() + own.first_row, problem_.rows.rows.data() + own.end_row};
  }
  std::span<const ContactRow> ContactRowsOf(const Member& own) const {
    return {contact_rows_.data() + own.first_contact, contact_rows_.data() + own.end_contact};
  }
  std::span<const double> VelocityChangeOf(const Member& own) const {
    return std::span(problem_.change).subspan(own.offset, own.body->model.dofs());
  }

 private:
  ConstraintBuilder BuilderFor(const Member& member);
  void JoinSparsities();
  bool SolveByInteriorPoint(absl::FunctionRef<void(int pass)> update);
  void UpdateInertialForces(int pass);
  double FindMeanVelocity(const Member& member);
  double FindInertialForces(const Member& member);
  bool RefineInertialForces(Member& member);

  std::span<const MultibodyView> bodies_;
  const DynamicsSettings* settings_ = nullptr;
  double dt_ = 0;
  bool converged_ = true;
  bool is_large_ = false;     // It has several members, and too many DOFs for the NewtonSolver.
  double heaviest_mass_ = 0;  // kg, of any member.
  std::vector<Member> members_;
  std::vector<int> offsets_;  // By index into `bodies_`.
  std::vector<ContactRow> contact_rows_;
  Sparsity joined_sparsity_;
  std::vector<int> joined_dofs_;
  std::vector<int> deferred_limits_;  // Only for a single member, whose rows can be appended to.
  RigidBodyDynamics dynamics_;
  Problem problem_;
  NewtonSolver solver_;
  std::unique_ptr<InteriorPointSolver> interior_point_;
  std::vector<CachedConstraint> scratch_cache_;
  std::vector<double> applied_impulse_;  // The problem's impulse, without the inertial forces.
  std::vector<double> mean_velocity_;
  std::vector<double> refined_impulse_;
};

// The most times that a step is solved again for one kind of refinement.
inline constexpr int kMaxRefinements = 4;

}  // namespace rodasolo
