#include "multibody/model.h"
#include "multibody/collision/self_collision.h"

#include <algorithm>

namespace rodasolo {
namespace {

// A share of the total mass. It keeps the mass matrix positive definite where a link has no mass.
constexpr double kMinArmature = 1e-8;

void ClassifyInertia(JointModel& joint) {
  joint.about_axis = joint.axis.dot(joint.inertia * joint.axis);
  joint.across_axis = (joint.inertia.trace() - joint.about_axis) / 2;
  const Mat3 symmetric =
      joint.across_axis * Mat3::Identity() +
      (joint.about_axis - joint.across_axis) * joint.axis * joint.axis.transpose();
  const bool is_symmetric = joint.center_of_mass.isZero(0) &&
                            joint.inertia.isApprox(symmetric, joint.frame ? 1e-9 : 1e-14);
  joint.body = joint.mass == 0 && joint.inertia.isZero(0) ? LinkInertia::kNone
               : is_symmetric                             ? LinkInertia::kAxisymmetric
                                                          : LinkInertia::kGeneral;
}

void FindSparsity(MultibodyModel& model, std::span<const std::vector<int>> linked_joints) {
  model.sparsity.Reset(model.dofs());
  const auto join = [&](const std::vector<int>& joints) { model.sparsity.Join(joints, kBaseDofs); };
  for (const JointModel& joint : model.joints) join(joint.chain);
  for (const CouplingModel& coupling : model.couplings) join({coupling.joint, coupling.follows});
  for (const AntiRollModel& bar : model.anti_roll_bars) join({bar.first, bar.second});
  for (const std::vector<int>& joints : linked_joints) join(joints);
  for (const Collider& collider : model.bodies()) {
    if (!collider.span) continue;
    std::vector<int> joints = model.joints[model.colliders[collider.span->front].link].chain;
    const std::vector<int>& rear = model.joints[model.colliders[collider.span->rear].link].chain;
    joints.insert(joints.end(), rear.begin(), rear.end());
    join(joints);
  }
  model.sparsity.AddFillIn();
}

}  // namespace

MultibodyState StartOf(const MultibodyModel& model) {
  MultibodyState state;
  for (const JointModel& joint : model.joints) {
    state.positions.push_back(std::clamp(0.0, joint.lower, joint.upper));
  }
  for (const CouplingModel& coupling : model.couplings) {
    state.positions[coupling.joint] =
        coupling.ratio * state.positions[coupling.follows] + coupling.offset;
  }
  state.rates.resize(model.joints.size());
  state.servo_targets = state.positions;
  return state;
}

double ReachOf(const MultibodyModel& model, const Collider& collider) {
  double reach = collider.position.norm() + collider.solid->radius();
  for (int j = collider.link; j != kBase; j = model.joints[j].parent) {
    reach += model.joints[j].origin.norm();
  }
  return reach;
}

void CompleteModel(MultibodyModel& model, std::span<const std::vector<int>> linked_joints) {
  model.mass = model.base_mass;
  for (const JointModel& joint : model.joints) model.mass += joint.mass;
  for (size_t j = 0; j < model.joints.size(); ++j) {
    JointModel& joint = model.joints[j];
    if (joint.parent != kBase) {
      joint.chain = model.joints[joint.parent].chain;
      model.joints[joint.parent].needs_axes = true;
    }
    joint.chain.push_back(static_cast<int>(j));
    if (joint.lever == 0) joint.lever = joint.prismatic ? 1 : model.length;
    joint.armature = std::max(joint.armature, kMinArmature * model.mass * Square(joint.lever));
    ClassifyInertia(joint);
    for (int i = 0; i < 3; ++i) {
      if (joint.axis == Vec3::Unit(i)) joint.along = i;
    }
    joint.is_offset = joint.prismatic || !joint.origin.isZero(0);
    for (const int ancestor : joint.chain) model.joints[ancestor].carries_mass |= joint.mass > 0;
  }
  model.wheel_count = static_cast<int>(std::ranges::count_if(model.colliders, &Collider::is_wheel));
  model.radius = model.length;
  for (const Collider& collider : model.bodies()) {
    if (collider.link != kBase) model.joints[collider.link].needs_axes = true;
    // A belt lies within its wheels' reach.
    if (!collider.span) model.radius = std::max(model.radius, ReachOf(model, collider));
  }
  FindSparsity(model, linked_joints);
  model.self_pairs = FindSelfPairs(model);
}

}  // namespace rodasolo
