#include "vehicle/drive_kinematics.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// Steers the wheel along its hub's velocity, v + ω × r, and returns its speed along its heading.
double Steer(const RoverModel& model, const WheelModel& wheel, const PlanarTwist& motion,
             RoverState& state) {
  const Vec2 arm = wheel.position.head<2>() - model.drive.center;
  const Vec2 velocity = motion.velocity + motion.yaw_rate * Vec2(-arm.y(), arm.x());
  if (!wheel.steer) return velocity.x();
  // A wheel that is asked to stand still keeps its steering angle.
  if (velocity.isZero(0)) return 0;
  const JointModel& joint = model.joints[*wheel.steer];
  const double wanted = velocity.x() == 0 ? std::copysign(kPi / 2, velocity.y())
                                          : std::atan(velocity.y() / velocity.x());
  const double angle = std::clamp(wanted, joint.lower, joint.upper);
  state.body.servo_targets[*wheel.steer] = angle;
  return velocity.dot(Vec2(std::cos(angle), std::sin(angle)));
}

WheelTarget TargetFor(const RoverModel& model, const WheelModel& wheel, PlanarTwist motion,
                      RoverState& state) {
  const DriveModel& drive = model.drive;
  if (drive.kind == DriveKind::kAckermann) {
    const double limit = drive.max_curvature * std::abs(motion.velocity.x());
    motion.yaw_rate = std::clamp(motion.yaw_rate, -limit, limit);
  }
  const double left = wheel.position.y() - drive.center.y();
  const double speed = drive.Skids()
                           ? motion.velocity.x() - motion.yaw_rate * drive.skid_factor * left
                           : Steer(model, wheel, motion, state);
  return {MotorMode::kSpeed, speed / wheel.radius};
}

WheelTarget TargetFor(const RoverModel& model, const WheelModel& wheel, const WheelDrive& asked,
                      RoverState& state) {
  const DriveModel& drive = model.drive;
  if (!drive.Skids()) {
    const PlanarTwist turn{Vec2::UnitX(), asked.steer * drive.max_curvature};
    const double ratio = Steer(model, wheel, turn, state);
    return {asked.mode, asked.mode == MotorMode::kSpeed ? asked.value * ratio : asked.value};
  }
  const double left = wheel.position.y() - drive.center.y();
  const double inward = std::abs(left) < 1e-6 ? 0 : asked.steer * std::copysign(1.0, left);
  const double turn = std::abs(asked.steer);
  if (asked.mode == MotorMode::kSpeed) {
    return {asked.mode, asked.value * (1 - 2 * std::max(0.0, inward))};
  }
  // With less torque alone, the inner side would be dragged along at the outer one's speed.
  if (asked.mode == MotorMode::kTorque) {
    return inward > 0 ? WheelTarget{MotorMode::kFollow, 1 - 2 * turn}
                      : WheelTarget{asked.mode, asked.value};
  }
  const double throttle = std::abs(asked.value);
  if (inward > 0) return {MotorMode::kFollow, (throttle - turn) / (throttle + turn)};
  return {asked.mode, std::copysign(std::min(1.0, throttle + turn), asked.value)};
}

// In a steady skid turn, friction has no net moment about the centre. If the rims run as if the
// track were 1 + e times as wide, a wheel at (x, y) slides along (e·y, x), and its moment is
// proportional to (e·y² - x²) / |(e·y, x)|. Bisection finds the root of the sum.
double SkidFactor(const RoverModel& model, const Vec2& center) {
  double low = 0;
  double high = 100;
  for (int i = 0; i < 60; ++i) {
    const double e = (low + high) / 2;
    double moment = 0;
    for (const WheelModel& wheel : model.wheels) {
      const Vec2 arm = wheel.position.head<2>() - center;
      const double sliding = std::hypot(e * arm.y(), arm.x());
      if (sliding > 0) moment += (e * Square(arm.y()) - Square(arm.x())) / sliding;
    }
    (moment < 0 ? low : high) = e;
  }
  return 1 + low;
}

// Fits  v + ω × rᵢ = uᵢ  by least squares, where wheel i is at rᵢ and rolls at uᵢ.
class RollingFit {
 public:
  explicit RollingFit(const Rover& rover)
      : rover_(rover), to_chassis_(rover.link(kBase).axes.transpose()) {}

  void Add(const WheelModel& wheel) {
    const Kinematics::Link& link = rover_.link(wheel.spin);
    const Vec2 at = to_chassis_.topRows<2>() * link.origin;
    const Vec2 axle = to_chassis_.topRows<2>() * link.axis;
    const Vec2 rolling =
        wheel.radius * rover_.state.body.rates[wheel.spin] * Vec2(axle.y(), -axle.x());
    ++count_;
    positions_ += at;
    squares_ += at.cwiseAbs2();
    velocities_ += rolling;
    moments_ += Vec2(at.x() * rolling.y(), at.y() * rolling.x());
  }

  // No wheel slides.
  PlanarTwist Steered() const {
    const double yaw_rate = Ratio(Moments().x() - Moments().y(), Spread().sum());
    return AtCenterOfMass(positions_ / count_, velocities_ / count_, yaw_rate);
  }

  // The wheels slide as the drive expects them to, so this is the inverse of ApplyDrive.
  PlanarTwist Skidding(const DriveModel& drive) const {
    const double gradient = Ratio(-Moments().y(), Spread().y());  // Of rim speed, leftward.
    const double speed =
        velocities_.x() / count_ + gradient * (positions_.y() / count_ - drive.center.y());
    return AtCenterOfMass(drive.center, {speed, 0}, gradient / drive.skid_factor);
  }

 private:
  // Wheels that are all in one place say nothing of a turn.
  static double Ratio(double moment, double spread) { return spread > 1e-12 ? moment / spread : 0; }

  static PlanarTwist AtCenterOfMass(const Vec2& at, const Vec2& velocity, double yaw_rate) {
    return {velocity + yaw_rate * Vec2(at.y(), -at.x()), yaw_rate};
  }

  // Both are about the wheels' centroid.
  Vec2 Spread() const { return squares_ - positions_.cwiseAbs2() / count_; }
  Vec2 Moments() const {
    return moments_ - positions_.cwiseProduct(velocities_.reverse()) / count_;
  }

  const Rover& rover_;
  Mat3 to_chassis_;
  // Sums over the wheels, each at (x, y) and rolling at (u, v).
  double count_ = 0;
  Vec2 positions_ = Vec2::Zero();   // x and y.
  Vec2 squares_ = Vec2::Zero();     // x² and y².
  Vec2 velocities_ = Vec2::Zero();  // u and v.
  Vec2 moments_ = Vec2::Zero();     // x·v and y·u.
};

}  // namespace

DriveModel DescribeDrive(const RoverModel& model, std::optional<DriveKind> kind) {
  Vec2 mean = Vec2::Zero();
  double fixed_x = 0;
  size_t fixed = 0;
  for (const WheelModel& wheel : model.wheels) {
    mean += wheel.position.head<2>() / static_cast<double>(model.wheels.size());
    if (wheel.steer) continue;
    fixed_x += wheel.position.x();
    ++fixed;
  }
  DriveModel drive;
  drive.center = {fixed > 0 ? fixed_x / static_cast<double>(fixed) : mean.x(), mean.y()};

  bool turns_on_the_spot = true;
  double curvature = kInfinity;
  for (const WheelModel& wheel : model.wheels) {
    const Vec2 arm = (wheel.position.head<2>() - drive.center).cwiseAbs();
    if (!wheel.steer || arm.x() < 1e-6) continue;
    const double limit = model.joints[*wheel.steer].upper;
    turns_on_the_spot &= std::atan2(arm.x(), arm.y()) <= limit + Radians(2);
    const double tangent = std::tan(std::min(limit, Radians(80)));
    curvature = std::min(curvature, tangent / (arm.x() + arm.y() * tangent));
  }
  drive.max_curvature = curvature < kInfinity ? curvature : 0;
  drive.skid_factor = SkidFactor(model, drive.center);
  drive.kind = kind.value_or(fixed == model.wheels.size() ? DriveKind::kSkid
                             : turns_on_the_spot          ? DriveKind::kCorners
                                                          : DriveKind::kAckermann);
  return drive;
}

void ApplyDrive(const RoverModel& model, const DriveCommand& command, RoverState& state) {
  for (size_t i = 0; i < model.wheels.size(); ++i) {
    state.wheels[i].target = std::visit(
        [&](const auto& drive) { return TargetFor(model, model.wheels[i], drive, state); },
        command.drive);
    state.wheels[i].target.brake = command.brake;
    if (const auto* drive = std::get_if<WheelDrive>(&command.drive)) {
      state.wheels[i].target.steer = drive->steer;
    }
  }
}

PlanarTwist TwistOfWheels(const Rover& rover) {
  const RoverModel& model = *rover.model;
  if (model.wheels.empty()) return {};
  RollingFit fit(rover);
  if (model.drive.Skids() && !model.motors.empty()) {
    // A caster's spin says nothing of the speed of its side.
    for (const MotorModel& motor : model.motors) {
      for (const int wheel : motor.wheels) fit.Add(model.wheels[wheel]);
    }
  } else {
    for (const WheelModel& wheel : model.wheels) fit.Add(wheel);
  }
  return model.drive.Skids() ? fit.Skidding(model.drive) : fit.Steered();
}

}  // namespace rodasolo
