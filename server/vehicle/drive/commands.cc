#include "vehicle/drive/commands.h"

#include <algorithm>
#include <cmath>

#include "vehicle/drive/plan_kinematics.h"

namespace rodasolo {
namespace {

// rad; the steering joint's position at which the wheel rolls with no side slip. One that is asked
// to stand still keeps its target, `last`. If its range allows, and `may_flip`, it rolls backward
// in place of swinging most of half a turn, as it would whenever a sideways course passed 90°.
double SteeringPosition(const JointModel& joint, const PlanView& part, const PlanMotion& parent,
                        double last, bool may_flip) {
  constexpr double kSlack = Radians(3);  // By which the far angle may be out of range.
  const std::optional<double> near = RollingAngle(part, parent);
  if (!near) return last;
  const double position = JointPositionFor(joint, part, *near);
  if (!may_flip || std::abs(position - last) < Radians(135)) return position;
  const double far = RollingAngle(part, parent, /*far=*/true).value_or(*near);
  const double flipped = JointPositionFor(joint, part, far);
  const double miss = std::remainder(AngleAt(joint, part, flipped) - far, 2 * kPi);
  const bool is_nearer = std::abs(flipped - last) < std::abs(position - last);
  return is_nearer && std::abs(miss) < kSlack ? flipped : position;
}

// Swivels that are asked to stand still keep their angles.
void AimSwivels(const RoverModel& model, const SteadyMotion& motion, RoverState& state) {
  if (!state.steers_swivels) return;
  if (motion.twist().velocity.isZero(0) && motion.twist().yaw_rate == 0) return;
  const std::vector<Swivel>& swivels = model.drive.swivels;
  std::vector<double>& targets = state.body.servo_targets;
  for (const Swivel& swivel : swivels) {
    if (swivel.steering) targets[swivel.steering->servo] = 0;
  }
  for (size_t s = 0; s < swivels.size(); ++s) {
    if (const std::optional<Gearing>& gearing = swivels[s].steering) {
      targets[gearing->servo] += swivels[s].weight * (motion.PositionOf(s) - gearing->offset);
    }
  }
  for (const Swivel& swivel : swivels) {
    if (!swivel.steering) continue;
    const int servo = swivel.steering->servo;
    targets[servo] =
        std::clamp(targets[servo], model.joints[servo].lower, model.joints[servo].upper);
  }
}

// Steers the wheel if it can, and returns its rim's speed (m/s).
double AimWheel(const RoverModel& model, const WheelModel& wheel, const SteadyMotion& steady,
                bool may_flip, RoverState& state) {
  const DriveModel& drive = model.drive;
  if (!drive.Steers() && wheel.role != WheelRole::kFollows) {
    return UnsteeredRimSpeed(model, wheel, steady.twist());
  }
  PlanMotion motion = steady.Of(wheel.swivel);
  if (wheel.steer && drive.Steers()) {
    const JointModel& joint = model.joints[*wheel.steer];
    double& target = state.body.servo_targets[*wheel.steer];
    target = SteeringPosition(joint, wheel.plan, motion, target, may_flip);
    motion = Turned(wheel.plan, motion, AngleAt(joint, wheel.plan, target));
  }
  return RimSpeedFor(wheel, motion.VelocityAt(wheel.plan.pivot + wheel.plan.trail));
}

void Apply(const RoverModel& model, PlanarTwist twist, RoverState& state) {
  if (model.drive.kind == DriveKind::kAckermann) {
    const double limit = model.drive.max_curvature * std::abs(twist.velocity.x());
    twist.yaw_rate = std::clamp(twist.yaw_rate, -limit, limit);
  }
  twist.velocity.x() -= model.drive.skid_drift * std::abs(twist.yaw_rate);
  const SteadyMotion motion(model, twist);
  const bool may_flip = model.drive.kind == DriveKind::kCorners;
  AimSwivels(model, motion, state);
  for (size_t w = 0; w < model.wheels.size(); ++w) {
    const WheelModel& wheel = model.wheels[w];
    state.wheels[w].target = {MotorMode::kSpeed,
                              AimWheel(model, wheel, motion, may_flip, state) / wheel.radius};
  }
}

void SteerWheels(const RoverModel& model, const WheelDrive& asked, RoverState& state) {
  const SteadyMotion turn(model, {Vec2::UnitX(), asked.steer * model.drive.max_curvature});
  AimSwivels(model, turn, state);
  for (size_t w = 0; w < model.wheels.size(); ++w) {
    const WheelModel& wheel = model.wheels[w];
    const double ratio = AimWheel(model, wheel, turn, /*may_flip=*/false, state);
    state.wheels[w].target = {
        asked.mode, asked.value * (asked.mode == MotorMode::kSpeed ? ratio : wheel.ForwardSign())};
  }
}

// Each wheel gets its share of driving ahead and of turning, where the fastest wheel's is 1.
void MixOmniWheels(const RoverModel& model, const WheelDrive& asked, RoverState& state) {
  const auto shares_of = [&](const WheelModel& wheel) {
    return Vec2(UnsteeredRimSpeed(model, wheel, {Vec2::UnitX(), 0}),
                UnsteeredRimSpeed(model, wheel, {Vec2::Zero(), 1}));
  };
  Vec2 largest = Vec2::Zero();
  for (const int w : model.drive.sensed_wheels) {
    largest = largest.cwiseMax(shares_of(model.wheels[w]).cwiseAbs());
  }
  const bool is_throttle = asked.mode == MotorMode::kThrottle;
  const Vec2 mix = is_throttle ? Vec2(asked.value, std::copysign(1.0, asked.value) * asked.steer)
                               : asked.value * Vec2(1 - std::abs(asked.steer), asked.steer);
  for (size_t w = 0; w < model.wheels.size(); ++w) {
    const double value = mix.dot(shares_of(model.wheels[w]).cwiseQuotient(largest));
    state.wheels[w].target = {asked.mode, is_throttle ? std::clamp(value, -1.0, 1.0) : value};
  }
}

WheelTarget SkidTarget(const DriveModel& drive, const WheelModel& wheel, const WheelDrive& asked) {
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

void Apply(const RoverModel& model, const WheelDrive& asked, RoverState& state) {
  if (model.drive.Steers()) {
    SteerWheels(model, asked, state);
  } else if (model.drive.kind == DriveKind::kOmni) {
    MixOmniWheels(model, asked, state);
  } else {
    for (size_t w = 0; w < model.wheels.size(); ++w) {
      state.wheels[w].target = SkidTarget(model.drive, model.wheels[w], asked);
      state.wheels[w].target.value *= model.wheels[w].ForwardSign();
    }
  }
  for (WheelData& wheel : state.wheels) wheel.target.steer = asked.steer;
}

}  // namespace

bool DriveCommand::Turns() const {
  if (const auto* wheels = std::get_if<WheelDrive>(&drive)) return wheels->steer != 0;
  const auto& twist = std::get<PlanarTwist>(drive);
  return twist.yaw_rate != 0 || twist.velocity.y() != 0;
}

void ApplyDrive(const RoverModel& model, const DriveCommand& command, RoverState& state) {
  if (!model.drive.swivels.empty()) state.steers_swivels |= command.Turns();
  std::visit([&](const auto& drive) { Apply(model, drive, state); }, command.drive);
  for (WheelData& wheel : state.wheels) wheel.target.brake = command.brake;
}

double TargetSpeedOf(const MotorModel& motor, const RoverState& state) {
  double sum = 0;
  for (const int wheel : motor.wheels) {
    const WheelTarget& target = state.wheels[wheel].target;
    if (target.mode == MotorMode::kSpeed) sum += target.value;
  }
  return sum / static_cast<double>(motor.wheels.size());
}

void ScaleToTopSpeed(const RoverModel& model, RoverState& state) {
  double excess = 1;
  for (const MotorModel& motor : model.motors) {
    if (motor.max_torque == 0) continue;
    excess = std::max(excess, std::abs(TargetSpeedOf(motor, state)) / motor.max_speed);
  }
  for (WheelData& wheel : state.wheels) {
    if (wheel.target.mode == MotorMode::kSpeed) wheel.target.value /= excess;
  }
}

void FollowFadingMotors(const RoverModel& model, RoverState& state) {
  if (!model.drive.Skids() || model.motors.empty()) return;
  const auto speed_ahead = [&](const MotorModel& motor) {
    return model.wheels[motor.wheels.front()].ForwardSign() * TargetSpeedOf(motor, state);
  };
  const MotorModel& fastest = *std::ranges::max_element(model.motors, {}, [&](const auto& motor) {
    return std::abs(speed_ahead(motor)) / motor.max_speed;
  });
  const double lead = speed_ahead(fastest);
  const Curve& envelope = fastest.envelope;
  if (envelope.empty() || !(ValueAt(envelope, std::abs(lead)) < envelope.front().y() / 2)) return;
  for (const MotorModel& motor : model.motors) {
    if (std::abs(speed_ahead(motor) / lead - 1) < 1e-9) continue;
    for (const int w : motor.wheels) {
      WheelTarget& target = state.wheels[w].target;
      target.mode = MotorMode::kFollow;
      target.value /= lead;
    }
  }
}

double TopSpeedOf(const RoverModel& model) {
  double top = kInfinity;
  for (const MotorModel& motor : model.motors) {
    const WheelModel& wheel = model.wheels[motor.wheels.front()];
    const double rim = wheel.steer ? 1 : std::abs(RimSpeedFor(wheel, Vec2::UnitX()));
    if (motor.max_torque > 0) top = std::min(top, motor.max_speed * wheel.radius / rim);
  }
  return top < kInfinity ? top : 0;
}

double UnsteeredRimSpeed(const RoverModel& model, const WheelModel& wheel,
                         const PlanarTwist& twist) {
  const DriveModel& drive = model.drive;
  const Vec2 contact = wheel.plan.pivot + wheel.plan.trail;
  if (!drive.Skids())
    return RimSpeedFor(wheel, PlanMotion{twist, drive.center}.VelocityAt(contact));
  const double left = drive.skid_factor * (contact.y() - drive.skid_neutral);
  return RimSpeedFor(wheel, {twist.velocity.x() - twist.yaw_rate * left, 0});
}

}  // namespace rodasolo
