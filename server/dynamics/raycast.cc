#include "dynamics/raycast.h"

#include <algorithm>
#include <cmath>

#include "boundary/answer.h"

namespace rodasolo {
namespace {

// m/s of error at which a speed command or a brake asks for full throttle.
constexpr double kThrottleBand = 0.25;

// m/s of a hub along its heading, over the ground.
double RollingSpeed(const WheelState& wheel) {
  const Vec3 ground = wheel.ground ? wheel.ground->velocity : Vec3::Zero();
  return (wheel.linear_velocity - ground).dot(wheel.orientation * Vec3::UnitX());
}

double ThrottleFor(const WheelTarget& target, const MotorModel& motor, const WheelState& wheel) {
  const auto toward = [&](double speed) {
    return std::clamp((speed - RollingSpeed(wheel)) / kThrottleBand, -1.0, 1.0);
  };
  double drive = target.value;
  if (target.mode == MotorMode::kSpeed) {
    drive = toward(target.value * wheel.radius);
  } else if (target.mode == MotorMode::kTorque || target.mode == MotorMode::kOutsideTorque) {
    const double most = motor.TorquePerWheel();
    drive = most > 0 ? target.value / most : 0;
  }
  return std::lerp(std::clamp(drive, -1.0, 1.0), toward(0), target.brake);
}

}  // namespace

void HoldJoints(Rover& rover) {
  const RoverModel& model = *rover.model;
  RoverState& state = rover.state;
  std::ranges::fill(state.rates, 0);
  for (int j = 0; j < model.link_count; ++j) state.positions[j] = state.servo_targets[j];
  for (size_t w = 0; w < model.wheels.size(); ++w) {
    const WheelModel& wheel = model.wheels[w];
    if (wheel.strut) state.positions[*wheel.strut] = 0;
    if (!wheel.steer) continue;
    double& angle = state.servo_targets[*wheel.steer];
    if (const std::optional<double>& share = state.wheels[w].target.steer) {
      const double side = wheel.position.x() < model.drive.center.x() ? -1 : 1;
      angle = side * *share * model.joints[*wheel.steer].upper;
    }
    state.positions[*wheel.steer] = angle;
  }
  rover.UpdateKinematics();
}

void DescribeRays(Rover& rover) {
  const RoverModel& model = *rover.model;
  for (size_t w = 0; w < model.wheels.size(); ++w) {
    const int mount = model.joints[model.wheels[w].spin].parent;
    rover.wheels[w].orientation = rover.kinematics.link(mount).orientation;
  }
  for (const MotorModel& motor : model.motors) {
    for (const int w : motor.wheels) {
      rover.wheels[w].throttle = ThrottleFor(rover.state.wheels[w].target, motor, rover.wheels[w]);
    }
  }
}

Wrench WrenchOfRays(const Rover& rover) {
  Wrench sum;
  for (const ContactResult* result : rover.soil_contacts) {
    const Vec3 arm =
        WheelWithId(rover.wheels, result->wheel_id)->position - rover.state.chassis.position;
    sum.force += result->force;
    sum.torque += *result->torque + arm.cross(result->force);
  }
  return sum;
}

void RecordRays(Rover& rover, double dt) {
  RoverState& state = rover.state;
  for (const ContactResult* result : rover.soil_contacts) {
    const uint32_t w = result->wheel_id - rover.wheels.front().id;
    const WheelModel& model = rover.model->wheels[w];
    const WheelState& wheel = rover.wheels[w];
    WheelRecord& record = state.wheels[w];
    record.soil.applied.force += result->force;
    record.soil.applied.torque += *result->torque;
    for (Wrench* sum : {&record.impulses.applied, &record.impulses.returned}) {
      sum->force += dt * result->force;
      sum->torque += dt * *result->torque;
    }
    record.returned_impulse += dt * result->force;
    record.applied_impulse += dt * result->force;
    record.load += result->force.dot(*result->normal);
    record.impulses.normal += dt * result->force.dot(*result->normal);

    state.rates[model.spin] = RollingSpeed(wheel) / wheel.radius;
    // There are no motor rows here: the soil's push along the heading is the motor's.
    const double push = result->force.dot(FrameOf(wheel.Axle(), *result->normal).heading);
    if (wheel.throttle != 0) state.motor_energy += std::max(0.0, dt * push * RollingSpeed(wheel));
    if (!model.strut) continue;
    const double lift =
        (*result->point - wheel.position).dot(wheel.orientation * Vec3::UnitZ()) + wheel.radius;
    state.positions[*model.strut] = std::clamp(lift, 0.0, rover.model->joints[*model.strut].upper);
  }
  for (const WheelModel& wheel : rover.model->wheels) {
    state.positions[wheel.spin] += dt * state.rates[wheel.spin];
  }
  rover.UpdateKinematics();
}

}  // namespace rodasolo
