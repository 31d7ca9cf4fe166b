#include "vehicle/drive/plan_kinematics.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {

// The pivot moves at the speed s, at the angle φ from the heading. The wheels are d ahead of it, so
// at the angle δ their side speed is  s·sin(φ - δ) + ω·d.  That is zero for
//   δ = φ + asin(ω·d / s).
// The speed is negative in reverse, which keeps φ within a quarter turn. The far solution has the
// other sign of s, and φ half a turn away.
std::optional<double> RollingAngle(const PlanView& part, const PlanMotion& parent, bool far) {
  const Vec2 velocity = parent.VelocityAt(part.pivot);
  if (velocity.isZero(0)) return std::nullopt;
  const double ahead = velocity.dot(part.heading);
  const double left = velocity.dot(LeftOf(part.heading));
  const double course = ahead == 0 ? std::copysign(kPi / 2, left) : std::atan(left / ahead);
  // A command that decays toward 0 reaches speeds whose squares underflow.
  const double speed = (ahead < 0 ? -1 : 1) * std::hypot(velocity.x(), velocity.y());
  const double sine = parent.twist.yaw_rate * part.trail.dot(part.heading) / speed;
  const double lead = std::asin(std::clamp(sine, -1.0, 1.0));
  return far ? course - std::copysign(kPi, course) - lead : course + lead;
}

PlanMotion Turned(const PlanView& part, const PlanMotion& parent, double angle) {
  const Vec2 velocity = parent.VelocityAt(part.pivot);
  const Vec2 ahead(std::cos(angle), std::sin(angle));
  return {{{velocity.dot(ahead), velocity.dot(LeftOf(ahead))}, parent.twist.yaw_rate}, part.pivot};
}

double AngleAt(const JointModel& joint, const PlanView& part, double position) {
  if (joint.axis.head<2>().isZero(0)) return joint.axis.z() * position;
  const Vec2 side = LeftOf(part.heading);
  const Vec2 axle = (RotationAbout(joint.axis, position) * Vec3(side.x(), side.y(), 0)).head<2>();
  return std::atan2(-axle.dot(part.heading), axle.dot(side));
}

// A leaning axis turns the heading by a little less than its own angle, which iteration makes up.
double JointPositionFor(const JointModel& joint, const PlanView& part, double angle) {
  const double sign = std::copysign(1.0, joint.axis.z());
  double position = sign * angle;
  for (int i = 0; i < 20; ++i) {
    const double error = std::remainder(angle - AngleAt(joint, part, position), 2 * kPi);
    if (std::abs(error) < 1e-12) break;
    position += sign * error;
  }
  return std::clamp(position, joint.lower, joint.upper);
}

SteadyMotion::SteadyMotion(const RoverModel& model, const PlanarTwist& twist)
    : chassis_{twist, model.drive.center}, swivels_(model.drive.swivels.size()) {
  for (size_t s = 0; s < swivels_.size(); ++s) {
    const Swivel& own = model.drive.swivels[s];
    const JointModel& joint = model.joints[own.joint];
    const PlanMotion& parent = Of(own.parent);
    const double position = JointPositionFor(joint, own, RollingAngle(own, parent).value_or(0));
    swivels_[s] = {Turned(own, parent, AngleAt(joint, own, position)), position};
  }
}

Vec2 GripDirection(const WheelModel& wheel) {
  const Vec2& heading = wheel.plan.heading;
  if (!wheel.rollers) return heading;
  return wheel.rollers->axis.x() * heading + wheel.rollers->axis.y() * LeftOf(heading);
}

// The rim at the speed u along the heading h must match the velocity v along the grip direction g:
//   u·(h·g) = v·g.
double RimSpeedFor(const WheelModel& wheel, const Vec2& velocity) {
  return velocity.dot(GripDirection(wheel)) / (wheel.rollers ? wheel.rollers->axis.x() : 1);
}

}  // namespace rodasolo
