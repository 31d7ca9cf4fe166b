#include "dynamics/rover_model.h"

#include <algorithm>

namespace rodasolo {
namespace {

// Keeps the mass matrix definite where a link has no mass, as a share of the rover's.
constexpr double kMinArmature = 1e-8;

void ClassifyBody(JointModel& joint) {
  joint.about_axis = joint.axis.dot(joint.inertia * joint.axis);
  joint.across_axis = (joint.inertia.trace() - joint.about_axis) / 2;
  const Mat3 round = joint.across_axis * Mat3::Identity() +
                     (joint.about_axis - joint.across_axis) * joint.axis * joint.axis.transpose();
  const bool is_round = joint.center_of_mass.isZero(0) && joint.inertia.isApprox(round, 1e-14);
  joint.body = joint.mass == 0 && joint.inertia.isZero(0) ? LinkBody::kNone
               : is_round                                 ? LinkBody::kRound
                                                          : LinkBody::kAny;
}

void FindSparsity(RoverModel& model) {
  Sparsity& sparsity = model.sparsity;
  sparsity.Reset(model.dofs());
  for (const JointModel& joint : model.joints) {
    sparsity.Join(joint.chain, kChassisDofs);
  }
  const auto join = [&](const std::vector<int>& joints) { sparsity.Join(joints, kChassisDofs); };
  for (const CouplingModel& coupling : model.couplings) join({coupling.joint, coupling.follows});
  for (const AntiRollModel& bar : model.anti_roll_bars) join({bar.first, bar.second});
  for (const auto& [a, b] : model.tracks) join({model.wheels[a].spin, model.wheels[b].spin});
  for (const MotorModel& motor : model.motors) {
    std::vector<int> spins(motor.wheels.size());
    std::ranges::transform(motor.wheels, spins.begin(),
                           [&](int w) { return model.wheels[w].spin; });
    join(spins);
  }
  sparsity.Close();
}

}  // namespace

void CompleteModel(RoverModel& model) {
  model.mass = model.chassis_mass;
  for (const JointModel& joint : model.joints) model.mass += joint.mass;
  for (const WheelModel& wheel : model.wheels) {
    model.length = std::max(model.length, wheel.position.norm() + wheel.radius);
  }
  const double box = model.box_collides ? model.box.center.norm() + model.box.half_size.norm() : 0;
  model.radius = std::max(box, model.length);
  for (size_t j = 0; j < model.joints.size(); ++j) {
    JointModel& joint = model.joints[j];
    if (joint.parent != kChassis) joint.chain = model.joints[joint.parent].chain;
    joint.chain.push_back(static_cast<int>(j));
    joint.lever = joint.prismatic ? 1 : model.length;
    ClassifyBody(joint);
    for (int i = 0; i < 3; ++i) {
      if (joint.axis == Vec3::Unit(i)) joint.along = i;
    }
    joint.is_offset = joint.prismatic || !joint.origin.isZero(0);
    if (joint.parent != kChassis) model.joints[joint.parent].carries_links = true;
    for (const int above : joint.chain) model.joints[above].carries_mass |= joint.mass > 0;
  }
  for (const WheelModel& wheel : model.wheels) {
    model.joints[wheel.spin].lever = wheel.radius;
    if (wheel.steer) model.joints[*wheel.steer].lever = wheel.radius;
  }
  for (JointModel& joint : model.joints) {
    joint.armature = std::max(joint.armature, kMinArmature * model.mass * Square(joint.lever));
  }
  FindSparsity(model);
}

}  // namespace rodasolo
