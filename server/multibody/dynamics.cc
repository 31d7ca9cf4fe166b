#include "multibody/dynamics.h"

namespace rodasolo {

inline RigidBodyDynamics::CompositeBody RigidBodyDynamics::CompositeBody::Of(
    double mass, const Kinematics::Link& link) {
  const Mat3& own = link.inertia;
  const Vec6 inertia = Vec6::Of(own.diagonal(), {own(0, 1), own(0, 2), own(1, 2)});
  if (mass == 0) return {inertia, Double2{}, Double2{}};
  const Vec3& at = link.center;
  const Vec3 moment = mass * at;
  const Vec3 squares = moment.cwiseProduct(at);
  const Vec6 shifted =
      Vec6::Of({squares.y() + squares.z(), squares.x() + squares.z(), squares.x() + squares.y()},
               {-moment.x() * at.y(), -moment.x() * at.z(), -moment.y() * at.z()});
  return {inertia + shifted, Double2{moment.x(), moment.y()}, Double2{moment.z(), mass}};
}

inline Vec3 RigidBodyDynamics::CompositeBody::Times(const Vec3& spin) const {
  const Vec6& i = inertia;
  return {spin.dot(Vec3(i[0], i[3], i[4])), spin.dot(Vec3(i[3], i[1], i[5])),
          spin.dot(Vec3(i[4], i[5], i[2]))};
}

// The composite rigid body algorithm.
void RigidBodyDynamics::ComputeMassMatrixAndGravity(const MultibodyView& multibody, double gravity,
                                                    int offset, TreeLdlt& matrix,
                                                    std::span<double> force) {
  const MultibodyModel& model = multibody.model;
  const Kinematics& kinematics = multibody.workspace.kinematics;
  const int joints = static_cast<int>(model.joints.size());
  composites_.resize(joints + 1);
  CompositeBody* composites = composites_.data() + 1;
  composites[kBase] = CompositeBody::Of(model.base_mass, kinematics.link(kBase));
  for (int j = 0; j < joints; ++j) {
    const JointModel& joint = model.joints[j];
    composites[j] = joint.body == LinkInertia::kNone
                        ? CompositeBody{}
                        : CompositeBody::Of(joint.mass, kinematics.link(j));
  }

  const int first_joint = offset + kBaseDofs;
  for (int j = joints - 1; j >= 0; --j) {
    const JointModel& joint = model.joints[j];
    const CompositeBody composite = composites[j];
    composites[joint.parent] += composite;
    if (joint.prismatic && !joint.carries_mass) {
      matrix.entry(first_joint + j, first_joint + j) = joint.armature;
      force[kBaseDofs + j] = 0;
      continue;
    }
    const Vec6& motion = kinematics.link(j).motion;
    const Vec3 linear = motion.linear();
    const Vec3 angular = motion.angular();
    Vec3 momentum = Vec3::Zero();
    Vec3 spin = joint.prismatic ? Vec3(Vec3::Zero()) : composite.Times(angular);
    if (joint.carries_mass) {
      momentum = composite.Mass() * linear + angular.cross(composite.Moment());
      spin += composite.Moment().cross(linear);
    }
    const Vec6 row = Vec6::Of(momentum, spin);
    matrix.SetBaseColumns(first_joint + j, offset, row);
    for (const int ancestor : joint.chain) {
      matrix.entry(first_joint + j, first_joint + ancestor) =
          kinematics.link(ancestor).motion.Dot(row) + (ancestor == j ? joint.armature : 0);
    }
    force[kBaseDofs + j] = -gravity * momentum.z();
  }

  const double mass = composites[kBase].Mass();
  const Vec3 moment = composites[kBase].Moment();
  const Vec6 i = composites[kBase].inertia;
  const auto [x, y, z] = std::array{moment.x(), moment.y(), moment.z()};
  matrix.SetBaseColumns(offset, offset, Vec6::Of({mass, 0, 0}, {0, z, -y}));
  matrix.SetBaseColumns(offset + 1, offset, Vec6::Of({0, mass, 0}, {-z, 0, x}));
  matrix.SetBaseColumns(offset + 2, offset, Vec6::Of({0, 0, mass}, {y, -x, 0}));
  matrix.SetBaseColumns(offset + 3, offset, Vec6::Of({0, -z, y}, {i[0], i[3], i[4]}));
  matrix.SetBaseColumns(offset + 4, offset, Vec6::Of({z, 0, -x}, {i[3], i[1], i[5]}));
  matrix.SetBaseColumns(offset + 5, offset, Vec6::Of({-y, x, 0}, {i[4], i[5], i[2]}));
  const Vec3 down(0, 0, -gravity);
  Vec6::Of(mass * down, moment.cross(down)).Store(force.data());
}

// The recursive Newton-Euler algorithm, with dv/dt = 0.
void RigidBodyDynamics::AddInertialForces(const MultibodyView& multibody,
                                          std::span<const double> velocity, double scale,
                                          std::span<double> force) {
  const MultibodyModel& model = multibody.model;
  const Kinematics& kinematics = multibody.workspace.kinematics;
  const int joints = static_cast<int>(model.joints.size());
  accelerations_.resize(joints + 1);
  const Vec3 spin(velocity[3], velocity[4], velocity[5]);
  accelerations_[0] = {Vec6::Of(Vec3::Zero(), spin.cross(kinematics.link(kBase).inertia * spin)),
                       spin, Vec3::Zero(), Vec3::Zero()};

  const auto at = [](const Acceleration& body, const Vec3& arm) -> Vec3 {
    return body.linear + body.angular.cross(arm) + body.spin.cross(body.spin.cross(arm));
  };
  for (int j = 0; j < joints; ++j) {
    const JointModel& joint = model.joints[j];
    const Kinematics::Link& own = kinematics.link(j);
    const Acceleration& parent = accelerations_[joint.parent + 1];
    Acceleration& child = accelerations_[j + 1];
    const Vec3 rate = velocity[kBaseDofs + j] * own.axis;
    if (joint.carries_mass) {
      child.linear = joint.is_offset ? at(parent, own.origin - kinematics.link(joint.parent).origin)
                                     : parent.linear;
      if (joint.prismatic) child.linear += 2 * parent.spin.cross(rate);
    }
    if (joint.prismatic) {
      child.spin = parent.spin;
      child.angular = parent.angular;
    } else {
      child.spin = parent.spin + rate;
      child.angular = parent.angular + parent.spin.cross(rate);
    }
    if (joint.body == LinkInertia::kNone) {
      child.wrench = Vec6{};
      continue;
    }
    Vec3 force_needed = Vec3::Zero();
    Vec3 torque;
    if (joint.body == LinkInertia::kAxisymmetric) {
      torque = joint.across_axis * child.angular +
               (joint.about_axis - joint.across_axis) *
                   (own.axis.dot(child.angular) * own.axis +
                    own.axis.dot(child.spin) * child.spin.cross(own.axis));
    } else {
      torque = own.inertia * child.angular + child.spin.cross(own.inertia * child.spin);
    }
    if (joint.mass > 0) {
      force_needed = joint.mass * (joint.body == LinkInertia::kAxisymmetric
                                       ? child.linear
                                       : at(child, own.center - own.origin));
      torque += own.center.cross(force_needed);
    }
    child.wrench = Vec6::Of(force_needed, torque);
  }

  for (int j = joints - 1; j >= 0; --j) {
    const Vec6& wrench = accelerations_[j + 1].wrench;
    force[kBaseDofs + j] -= scale * kinematics.link(j).motion.Dot(wrench);
    accelerations_[model.joints[j].parent + 1].wrench += wrench;
  }
  (Vec6::Load(force.data()) - scale * accelerations_[0].wrench).Store(force.data());
}

}  // namespace rodasolo
