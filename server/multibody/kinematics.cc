#include "multibody/kinematics.h"

#include "base/rotation.h"

namespace rodasolo {
namespace {

void RotateInertia(const Mat3& axes, const Mat3& inertia, Mat3& rotated) {
  const Mat3 half = axes * inertia;
#pragma GCC unroll 3
  for (int i = 0; i < 3; ++i) {
#pragma GCC unroll 3
    for (int j = 0; j <= i; ++j) rotated(i, j) = rotated(j, i) = half.row(i).dot(axes.row(j));
  }
}

// Wheels spin about Y and steer about Z, where half the terms of the quaternion product vanish.
Quat Rotated(const Quat& q, const JointModel& joint, double angle) {
  if (joint.along < 1) return q * RotationAbout(joint.axis, angle);
  const Vec2 half = CosineAndSine(angle / 2);
  const Eigen::Vector4d quarter = joint.along == 1 ? Eigen::Vector4d(-q.z(), q.w(), q.x(), -q.y())
                                                   : Eigen::Vector4d(q.y(), -q.x(), q.w(), -q.z());
  return Quat(half.x() * q.coeffs() + half.y() * quarter);
}

double MassOf(const MultibodyModel& model, size_t link) {
  return link == 0 ? model.base_mass : model.joints[link - 1].mass;
}

}  // namespace

void Kinematics::Update(const MultibodyModel& model, const MultibodyState& state) {
  const int joints = static_cast<int>(model.joints.size());
  if (links_.empty()) links_.resize(joints + 1);
  Link& base = links_[0];
  base.orientation = state.base.orientation;
  base.axes = base.orientation.toRotationMatrix();
  RotateInertia(base.axes, model.base_inertia, base.inertia);
  base.linear_velocity = state.base.linear_velocity;
  base.angular_velocity = state.base.angular_velocity;

  for (int j = 0; j < joints; ++j) {
    const JointModel& joint = model.joints[j];
    const Link& parent = link(joint.parent);
    Link& child = links_[j + 1];
    const Vec3 axis =
        joint.along >= 0 ? Vec3(parent.axes.col(joint.along)) : Vec3(parent.axes * joint.axis);
    Vec3 origin = parent.origin;
    Vec3 velocity = parent.linear_velocity;
    if (joint.is_offset) {
      Vec3 arm = parent.axes * joint.origin;
      if (joint.prismatic) arm += state.positions[j] * axis;
      origin += arm;
      velocity += parent.angular_velocity.cross(arm);
    }
    child.axis = axis;
    child.origin = origin;
    if (joint.prismatic) {
      child.motion = Vec6::Of(axis, Vec3::Zero());
      child.linear_velocity = velocity + state.rates[j] * axis;
      child.angular_velocity = parent.angular_velocity;
      child.orientation = parent.orientation;
      child.axes = parent.axes;
    } else {
      child.motion = Vec6::Of(origin.cross(axis), axis);
      child.linear_velocity = velocity;
      child.angular_velocity = parent.angular_velocity + state.rates[j] * axis;
      child.orientation = Rotated(parent.orientation, joint, state.positions[j]);
      if (joint.frame) child.orientation *= *joint.frame;
      if (joint.needs_axes || joint.body == LinkInertia::kGeneral) {
        child.axes = child.orientation.toRotationMatrix();
      }
    }

    if (joint.body == LinkInertia::kAxisymmetric) {
      child.center = origin;
      const Vec3 extra = (joint.about_axis - joint.across_axis) * axis;
      Mat3& inertia = child.inertia;
      inertia.diagonal() = extra.cwiseProduct(axis).array() + joint.across_axis;
      inertia(0, 1) = inertia(1, 0) = extra.x() * axis.y();
      inertia(0, 2) = inertia(2, 0) = extra.x() * axis.z();
      inertia(1, 2) = inertia(2, 1) = extra.y() * axis.z();
    } else if (joint.body == LinkInertia::kGeneral) {
      child.center = origin + child.axes * joint.center_of_mass;
      RotateInertia(child.axes, joint.inertia, child.inertia);
    }
  }
}

std::pair<Vec3, Vec3> Kinematics::CenterOfMass(const MultibodyModel& model) const {
  Vec3 center = Vec3::Zero();
  Vec3 velocity = Vec3::Zero();
  for (size_t i = 0; i < links_.size(); ++i) {
    center += MassOf(model, i) / model.mass * links_[i].center;
    velocity += MassOf(model, i) / model.mass * links_[i].CenterVelocity();
  }
  return {center, velocity};
}

double Kinematics::Energy(const MultibodyModel& model, const MultibodyState& state,
                          double gravity) const {
  double energy = 0;
  for (size_t i = 0; i < links_.size(); ++i) {
    const Link& body = links_[i];
    const Vec3& spin = body.angular_velocity;
    const Vec3 velocity = body.CenterVelocity();
    const double height = state.base.position.z() + body.center.z();
    energy += MassOf(model, i) * (velocity.squaredNorm() / 2 + gravity * height) +
              spin.dot(body.inertia * spin) / 2;
  }
  for (size_t j = 0; j < model.joints.size(); ++j) {
    const JointModel& joint = model.joints[j];
    energy += joint.armature * Square(state.rates[j]) / 2 +
              joint.stiffness * (Square(state.positions[j] - joint.rest) - Square(joint.rest)) / 2;
  }
  for (const AntiRollModel& bar : model.anti_roll_bars) {
    energy += bar.stiffness * Square(state.positions[bar.first] - state.positions[bar.second]) / 2;
  }
  return energy;
}

}  // namespace rodasolo
