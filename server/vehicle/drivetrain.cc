#include "vehicle/drivetrain.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace rodasolo {
namespace {

// A row on the mean speed of the motor's wheels, positive in `direction`.
inline ConstraintRow& AddMotorRow(const Rover& rover, ConstraintBuilder& builder, int index,
                                  int slot, double direction) {
  const RoverModel& model = *rover.model;
  const std::vector<int>& wheels = model.motors[index].wheels;
  ConstraintRow& row = builder.rows.Add({ConstraintKind::kMotor, index, slot});
  for (const int wheel : wheels) {
    builder.rows.Push(row, builder.offset + kBaseDofs + model.wheels[wheel].spin,
                      direction / static_cast<double>(wheels.size()));
  }
  return row;
}

// rad/s ahead; the mean of the wheels that are under torque or throttle. If there are none, it is
// the slowest of those under speed control, which grips best. That counts for at least a share of
// its target, so that a rover too weak to turn still moves.
double LeadingSpeed(const Rover& rover) {
  constexpr double kMinShare = 0.25;
  double sum = 0;
  double count = 0;
  std::optional<double> slowest;
  for (const MotorModel& motor : rover.model->motors) {
    for (const int w : motor.wheels) {
      const WheelModel& wheel = rover.model->wheels[w];
      const WheelTarget& target = rover.state.wheels[w].target;
      const double rate = wheel.ForwardSign() * rover.state.body.rates[wheel.spin];
      if (target.mode == MotorMode::kTorque || target.mode == MotorMode::kThrottle) {
        sum += rate;
        ++count;
      } else if (target.mode == MotorMode::kSpeed) {
        const double least = kMinShare * wheel.ForwardSign() * target.value;
        const double speed = (rate - least) * least > 0 ? rate : least;
        if (!slowest || std::abs(speed) < std::abs(*slowest)) slowest = speed;
      }
    }
  }
  return count > 0 ? sum / count : slowest.value_or(0);
}

// A torque that falls with speed ω is a sum of clamped ramps, one for each falling piece of the
// curve, plus a step at the speed that the motor holds or cannot exceed:
//   T(ω) = Σᵢ clamp(sᵢ·(ωᵢ - ω), 0, ΔTᵢ) + (ω < ω_max ? T(ω_max) : 0).
// Each term is an implicit constraint, so even the lightest wheel does not overshoot the curve.
// The first motor that follows works out `leading_speed`.
void AddMotor(const Rover& rover, ConstraintBuilder& builder, int index,
              std::optional<double>& leading_speed) {
  const RoverModel& model = *rover.model;
  const RoverState& state = rover.state;
  const MotorModel& motor = model.motors[index];
  MotorMode mode = state.wheels[motor.wheels[0]].target.mode;
  if (mode == MotorMode::kCoast || mode == MotorMode::kOutsideTorque) return;

  const auto count = static_cast<double>(motor.wheels.size());
  double demand = 0;
  double released = 0;
  for (const int wheel : motor.wheels) {
    demand += state.wheels[wheel].target.value;
    released += 1 - state.wheels[wheel].target.brake;
  }
  if (motor.wheels.size() > 1) {
    demand /= count;
    released /= count;
  }
  if (mode == MotorMode::kFollow) {
    mode = MotorMode::kSpeed;
    if (!leading_speed) leading_speed = LeadingSpeed(rover);
    demand *= *leading_speed;
  }
  const double direction = demand < 0 ? -1 : 1;
  demand = std::abs(demand);

  double peak =
      builder.dt * released * motor.max_torque * (mode == MotorMode::kThrottle ? demand : 1);
  if (!motor.curve.empty()) {
    // A rising piece would make the problem non-convex, so it is evaluated at the start speed.
    double speed = 0;
    for (const int wheel : motor.wheels)
      speed += state.body.rates[model.wheels[wheel].spin] / count;
    const double envelope = ValueAt(motor.envelope, direction * speed);
    if (envelope > 0) peak *= ValueAt(motor.curve, direction * speed) / envelope;
  }
  const double cap =
      mode == MotorMode::kTorque ? builder.dt * released * demand * count : kInfinity;
  const auto available = [&](double at) {
    return std::min(cap, motor.curve.empty() ? peak : peak * ValueAt(motor.envelope, at));
  };
  if (available(0) == 0) return;

  const double top = std::min(motor.max_speed, mode == MotorMode::kSpeed ? demand : kInfinity);
  for (size_t i = 1; i < motor.envelope.size() && motor.envelope[i - 1].x() < top; ++i) {
    const Vec2& from = motor.envelope[i - 1];
    const Vec2& to = motor.envelope[i];
    const double end = std::min(to.x(), top);
    const double drop = available(from.x()) - available(end);
    if (drop <= 0) continue;
    ConstraintRow& ramp = AddMotorRow(rover, builder, index, static_cast<int>(i), direction);
    ramp.target = end;
    ramp.slope = peak * (from.y() - to.y()) / (to.x() - from.x());
    ramp.lower = 0;
    ramp.upper = drop;
  }

  ConstraintRow& speed_limit = AddMotorRow(rover, builder, index, 0, direction);
  speed_limit.SetHard(model.HardSlope(model.wheels[motor.wheels[0]].radius), top,
                      mode == MotorMode::kSpeed ? -available(0) : 0, available(top));
  if (top > 0) speed_limit.DropMultiplier();
}

void AddClutches(const Rover& rover, ConstraintBuilder& builder, int index) {
  const RoverModel& model = *rover.model;
  const MotorModel& motor = model.motors[index];
  const double limit = builder.dt * motor.lock_torque;
  for (size_t i = 1; limit > 0 && i < motor.wheels.size(); ++i) {
    const WheelModel& a = model.wheels[motor.wheels[i - 1]];
    const WheelModel& b = model.wheels[motor.wheels[i]];
    builder
        .AddJointRow({ConstraintKind::kClutch, index, static_cast<int>(i)}, a.spin, 1, b.spin, -1)
        .SetHard(model.HardSlope(a.radius), 0, -limit, limit);
  }
}

}  // namespace

void AddDrivetrainConstraints(const Rover& rover, ConstraintBuilder& builder) {
  const RoverModel& model = *rover.model;
  std::optional<double> leading_speed;
  for (int i = 0; i < std::ssize(model.motors); ++i) {
    AddMotor(rover, builder, i, leading_speed);
    AddClutches(rover, builder, i);
  }
  for (int i = 0; i < std::ssize(model.wheels); ++i) {
    const WheelModel& wheel = model.wheels[i];
    const WheelTarget& target = rover.state.wheels[i].target;
    const double limit = builder.dt * target.brake * wheel.brake_torque;
    if (target.mode == MotorMode::kOutsideTorque) {
      builder.AddJointRow({ConstraintKind::kBrake, i}, wheel.spin, 1).impulse_at_target =
          builder.dt * target.value;
    } else if (limit > 0) {
      builder.AddJointRow({ConstraintKind::kBrake, i}, wheel.spin, 1)
          .SetHard(model.HardSlope(wheel.radius), 0, -limit, limit);
    }
  }
  for (int i = 0; i < std::ssize(model.tracks); ++i) {
    const WheelModel& a = model.wheels[model.tracks[i].first];
    const WheelModel& b = model.wheels[model.tracks[i].second];
    builder.AddJointRow({ConstraintKind::kTrack, i}, a.spin, a.radius, b.spin, -b.radius)
        .SetHard(model.HardSlope(), 0, -kInfinity, kInfinity);
  }
}

}  // namespace rodasolo
