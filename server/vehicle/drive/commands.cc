#include "vehicle/drive/commands.h"

#include <algorithm>
#include <cmath>

#include "vehicle/drive/plan_kinematics.h"

namespace rodasolo {
namespace {

// Sets the servo's target so that the part rolls with no side slip, and returns its motion. One
// that is asked to stand still keeps its angle.
PlanMotion Aim(const RoverModel& model, const PlanView& part, int joint, const PlanMotion& parent,
               RoverState& state) {
  double& target = state.body.servo_targets[joint];
  if (const std::optional<double> angle = RollingAngle(part, parent)) {
    target = JointPositionFor(model.joints[joint], part, *angle);
  }
  return Turned(part, parent, AngleAt(model.joints[joint], part, target));
}

void AimSwivels(const RoverModel& model, const PlanarTwist& twist, RoverState& state) {
  if (!state.steers_swivels) return;
  for (const Swivel& swivel : model.drive.swivels) {
    if (!swivel.is_steered) continue;
    Aim(model, swivel, swivel.joint,
        MotionOfSwivel(model, swivel.parent, {twist, model.drive.center}), state);
  }
}

// Steers the wheel if it can, and returns its rim's speed (m/s).
double AimWheel(const RoverModel& model, const WheelModel& wheel, const PlanarTwist& twist,
                RoverState& state) {
  const DriveModel& drive = model.drive;
  if (!drive.Steers() && wheel.role != WheelRole::kFollows) {
    return UnsteeredRimSpeed(model, wheel, twist);
  }
  PlanMotion motion = MotionOfSwivel(model, wheel.swivel, {twist, drive.center});
  if (wheel.steer && drive.Steers()) motion = Aim(model, wheel.plan, *wheel.steer, motion, state);
  return RimSpeedFor(wheel, motion.VelocityAt(wheel.plan.pivot + wheel.plan.trail));
}

void Apply(const RoverModel& model, PlanarTwist twist, RoverState& state) {
  if (model.drive.kind == DriveKind::kAckermann) {
    const double limit = model.drive.max_curvature * std::abs(twist.velocity.x());
    twist.yaw_rate = std::clamp(twist.yaw_rate, -limit, limit);
  }
  AimSwivels(model, twist, state);
  for (size_t w = 0; w < model.wheels.size(); ++w) {
    const WheelModel& wheel = model.wheels[w];
    state.wheels[w].target = {MotorMode::kSpeed,
                              AimWheel(model, wheel, twist, state) / wheel.radius};
  }
}

void SteerWheels(const RoverModel& model, const WheelDrive& asked, RoverState& state) {
  const PlanarTwist turn{Vec2::UnitX(), asked.steer * model.drive.max_curvature};
  AimSwivels(model, turn, state);
  for (size_t w = 0; w < model.wheels.size(); ++w) {
    const double ratio = AimWheel(model, model.wheels[w], turn, state);
    state.wheels[w].target = {asked.mode,
                              asked.mode == MotorMode::kSpeed ? asked.value * ratio : asked.value};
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
