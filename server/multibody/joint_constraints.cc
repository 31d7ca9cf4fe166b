#include "multibody/joint_constraints.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

constexpr double kJolt = 0.3;  // m/s; a joint's speed seldom changes by more in a step.
// A servo plans to stop with this share of its acceleration limit. The rest prevents an overshoot
// in the last, partial step.
constexpr double kBrakingShare = 0.8;

void AddLimits(ConstraintBuilder& builder, int j) {
  const JointModel& joint = builder.body.model.joints[j];
  const double position = builder.body.state.positions[j];
  const double slope = builder.body.model.HardSlope(joint.lever);
  if (joint.lower > -kInfinity) {
    builder.AddJointRow({ConstraintKind::kStop, j, 0}, j, 1)
        .SetHard(slope, builder.ClosingVelocity(position - joint.lower, joint.lever), 0, kInfinity);
  }
  if (joint.upper < kInfinity) {
    builder.AddJointRow({ConstraintKind::kStop, j, 1}, j, -1)
        .SetHard(slope, builder.ClosingVelocity(joint.upper - position, joint.lever), 0, kInfinity);
  }
}

// The joint's next rate, toward the target and within the servo's limits. Braking at b from a speed
// v, in steps of h, covers d = v·(v + b·h) / (2·b), which gives the highest v that can stop.
double ServoRate(const ServoModel& servo, double error, double rate, double dt) {
  const double wanted = std::clamp(error / dt, -servo.max_speed, servo.max_speed);
  if (servo.max_acceleration == kInfinity) return wanted;
  const double braking = kBrakingShare * servo.max_acceleration;
  const double distance = std::abs(error);
  const double stoppable = 4 * distance / (dt + std::sqrt(dt * dt + 8 * distance / braking));
  const double change = servo.max_acceleration * dt;
  const double ramped =
      std::clamp(std::clamp(wanted, -stoppable, stoppable), rate - change, rate + change);
  return std::clamp(ramped, -servo.max_speed, servo.max_speed);
}

void AddServo(ConstraintBuilder& builder, int j) {
  const JointModel& joint = builder.body.model.joints[j];
  const double error = builder.body.state.servo_targets[j] - builder.body.state.positions[j];
  const double rate = ServoRate(*joint.servo, error, builder.body.state.rates[j], builder.dt);
  const double limit = joint.servo->max_effort * builder.dt;
  builder.AddJointRow({ConstraintKind::kServo, j}, j, 1)
      .SetHard(builder.body.model.HardSlope(joint.lever), rate, -limit, limit);
}

void AddTiltLimit(ConstraintBuilder& builder, double max_tilt) {
  const Vec3 up = builder.body.state.base.orientation * Vec3::UnitZ();
  const Vec3 righting = up.cross(Vec3::UnitZ());
  const double sine = righting.norm();
  if (sine < 1e-9) return;
  const double lever = builder.body.model.length;
  const double gap = max_tilt - std::atan2(sine, up.z());
  ConstraintRow& row = builder.rows.Add({ConstraintKind::kTilt});
  builder.rows.PushBase(row, builder.offset, Vec6::Of(Vec3::Zero(), righting / sine));
  row.SetHard(builder.body.model.HardSlope(lever), builder.ClosingVelocity(gap, lever), 0,
              kInfinity);
}

}  // namespace

void AddJointConstraints(ConstraintBuilder& builder, std::vector<int>* deferred) {
  const MultibodyModel& model = builder.body.model;
  const std::vector<double>& positions = builder.body.state.positions;
  const double dt = builder.dt;
  for (int j = 0; j < std::ssize(model.joints); ++j) {
    const JointModel& joint = model.joints[j];
    const double gap = std::min(positions[j] - joint.lower, joint.upper - positions[j]);
    if (gap < kInfinity) {
      const double room = gap - 2 * dt * std::abs(builder.body.state.rates[j]);
      if (deferred != nullptr && joint.lever * room > dt * kJolt) {
        deferred->push_back(j);
      } else {
        AddLimits(builder, j);
      }
    }
    if (joint.servo) AddServo(builder, j);
    if (joint.friction > 0) {
      builder.AddJointRow({ConstraintKind::kJointFriction, j}, j, 1)
          .SetHard(model.HardSlope(joint.lever), 0, -dt * joint.friction, dt * joint.friction);
    }
  }

  for (int i = 0; i < std::ssize(model.couplings); ++i) {
    const auto& [joint, follows, ratio, offset] = model.couplings[i];
    const double error = positions[joint] - ratio * positions[follows] - offset;
    const double lever = model.joints[joint].lever;
    const double speed = builder.ClosingVelocity(-std::abs(error), lever);
    builder.AddJointRow({ConstraintKind::kCoupling, i}, joint, 1, follows, -ratio)
        .SetHard(builder.body.model.HardSlope(lever), std::copysign(speed, -error), -kInfinity,
                 kInfinity);
  }

  // An implicit spring:  λ = -h·k·(x + h·u'),  where x is the difference between the two positions.
  for (int i = 0; i < std::ssize(model.anti_roll_bars); ++i) {
    const auto& [first, second, stiffness] = model.anti_roll_bars[i];
    ConstraintRow& row = builder.AddJointRow({ConstraintKind::kAntiRoll, i}, first, 1, second, -1);
    row.impulse_at_target = -dt * stiffness * (positions[first] - positions[second]);
    row.slope = dt * dt * stiffness;
  }

  if (model.max_tilt) AddTiltLimit(builder, *model.max_tilt);
}

bool AddViolatedLimits(ConstraintBuilder& builder, std::span<const double> change,
                       std::vector<int>& deferred) {
  const MultibodyState& state = builder.body.state;
  const auto is_violated = [&](int j) {
    const JointModel& joint = builder.body.model.joints[j];
    const double next = state.positions[j] + builder.dt * (state.rates[j] + change[kBaseDofs + j]);
    if (!(next < joint.lower || next > joint.upper)) return false;
    AddLimits(builder, j);
    return true;
  };
  return std::erase_if(deferred, is_violated) > 0;
}

}  // namespace rodasolo
