#include "tools/check/probe/wheel_result.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "boundary/answer.h"
#include "tools/check/report.h"

namespace rodasolo::check {

static const AxisResponse& ResponseAlong(const ContactResult& contact, int axis) {
  const ContactResponse& all = contact.response;
  return *std::array{&all.normal, &all.traction, &all.resistance, &all.side}[axis];
}

Vec3 ForceOfRigid(const Ground& rigid, const Vec3& velocity, double stiffness) {
  constexpr double kCreep = 1e-3;  // m/s; friction builds over this.
  Vec3 sliding = velocity - rigid.velocity;
  sliding -= rigid.normal * sliding.dot(rigid.normal);
  return stiffness * std::max(0.0, -rigid.gap) *
         (rigid.normal - rigid.friction.value_or(0) * sliding / std::hypot(sliding.norm(), kCreep));
}

void WheelResult::Add(ContactResult contact, double rigid_stiffness) {
  CompleteContact(wheel, contact);
  if (const std::optional<Ground>& rigid = contact.rigid) {
    const Vec3 arm = -wheel.radius * axes.col(2);
    contact.force = ForceOfRigid(*rigid, wheel.VelocityAt(wheel.position + arm), rigid_stiffness);
    contact.torque = arm.cross(contact.force);
    contact.response = {};
  }
  force += contact.force;
  torque += *contact.torque;
  contacts.push_back(std::move(contact));
}

bool WheelResult::Declares(int axis) const {
  return std::ranges::any_of(contacts, [axis](const ContactResult& contact) {
    const AxisResponse& response = ResponseAlong(contact, axis);
    return response.stiffness || response.damping;
  });
}

PerAxis WheelResult::ForcesOf(const Vec3& world_force, const Vec3& world_torque) const {
  const Vec3 local = axes.transpose() * world_force;
  const double traction = -world_torque.dot(axes.col(1)) / wheel.radius;
  return {local.z(), traction, local.x() - traction, local.y()};
}

PerAxis WheelResult::ForcesAt(const PerAxis& next, double dt) const {
  PerAxis sum = PerAxis::Zero();
  for (const ContactResult& contact : contacts) {
    const PerAxis current = ForcesOf(contact.force, *contact.torque);
    for (int axis = 0; axis < 4; ++axis) {
      const AxisResponse& response = ResponseAlong(contact, axis);
      const double stiffness = response.stiffness.value_or(0);
      double linear = current[axis] - stiffness * dt * next[axis];
      if (axis == kNormalAxis && current[axis] == 0) {
        // Across a gap, the stiffness acts once it has closed.
        linear = std::max(0.0, linear + stiffness * std::min(0.0, *contact.sinkage));
      } else {
        linear -= response.damping.value_or(0) * (next[axis] - speeds[axis]);
      }
      sum[axis] += std::clamp(linear, response.min_force, response.max_force);
    }
  }
  return sum;
}

Wrench WheelResult::WrenchAt(const PerAxis& next, double dt) const {
  const PerAxis more = ForcesAt(next, dt) - Forces();
  const Vec3 at_rim = axes * Vec3(more[kTractionAxis], more[kSideAxis], more[kNormalAxis]);
  return {force + at_rim + more[kResistanceAxis] * axes.col(0),
          torque - wheel.radius * axes.col(2).cross(at_rim)};
}

Components WheelResult::InContactAxes(double arm) const {
  Components components;
  components << LocalForce(), axes.transpose() * torque / arm;
  return components;
}

double WheelResult::TorqueArm() const {
  return force.isZero(0) ? wheel.radius : std::max(wheel.radius, torque.norm() / force.norm());
}

std::string FormatVector(const Vec3& vector) {
  const auto part = [&](int i) {
    return Digits(std::abs(vector[i]) < 1e-3 * vector.norm() ? 0 : vector[i]);
  };
  return absl::StrCat("(", part(0), ", ", part(1), ", ", part(2), ")");
}

}  // namespace rodasolo::check
