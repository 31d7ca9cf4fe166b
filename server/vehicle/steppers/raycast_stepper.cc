// A raycast vehicle moves as one rigid body. The soil's law includes the suspension and the drive,
// and its answers push the chassis directly. The struts and wheels only show where the rays ended.
#include <algorithm>
#include <cmath>

#include "boundary/answer.h"
#include "vehicle/steppers/stepper.h"
#include "vehicle/tyre_friction.h"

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
    const double limit = motor.TorquePerWheel();
    drive = limit > 0 ? target.value / limit : 0;
  }
  return std::lerp(std::clamp(drive, -1.0, 1.0), toward(0), target.brake);
}

// The ray starts above the whole of the strut's travel.
WheelProbe LongRayOf(const MultibodyView& body, const Collider& wheel, double margin) {
  const double travel = wheel.strut ? body.model.joints[*wheel.strut].upper : 0;
  WheelProbe probe = ProbeOf(body, wheel, margin);
  probe.kind = ProbeKind::kRay;
  probe.hub -= travel / 2 * probe.down;
  probe.radius += travel / 2;
  return probe;
}

void SendAllGroundToSoil(Rover& rover, int wheel, const Ground& ground) {
  rover.workspace.wheels[wheel].AddGround(ground);
}

// Stops every joint, extends the struts, and steers the wheels.
void HoldJoints(Rover& rover) {
  const RoverModel& model = *rover.model;
  RoverState& state = rover.state;
  std::ranges::fill(state.body.rates, 0);
  for (int j = 0; j < model.link_count; ++j) state.body.positions[j] = state.body.servo_targets[j];
  for (size_t w = 0; w < model.wheels.size(); ++w) {
    const WheelModel& wheel = model.wheels[w];
    if (wheel.strut) state.body.positions[*wheel.strut] = 0;
    if (!wheel.steer) continue;
    double& angle = state.body.servo_targets[*wheel.steer];
    if (const std::optional<double>& share = state.wheels[w].target.steer) {
      const double side = wheel.position.x() < model.drive.center.x() ? -1 : 1;
      angle = side * *share * model.joints[*wheel.steer].upper;
    }
    state.body.positions[*wheel.steer] = angle;
  }
  rover.UpdateKinematics();
}

// Removes the spin from the wheels in the query, and gives them their throttle.
void DescribeRays(Rover& rover) {
  const RoverModel& model = *rover.model;
  for (size_t w = 0; w < model.wheels.size(); ++w) {
    const JointModel& spin = model.joints[model.wheels[w].spin];
    Quat& orientation = rover.workspace.wheels[w].orientation;
    orientation = rover.link(spin.parent).orientation;
    if (spin.frame) orientation *= *spin.frame;
  }
  for (const MotorModel& motor : model.motors) {
    for (const int w : motor.wheels) {
      rover.workspace.wheels[w].throttle =
          ThrottleFor(rover.state.wheels[w].target, motor, rover.workspace.wheels[w]);
    }
  }
}

// The sum of the soil's answers, about the chassis's centre of mass.
Wrench WrenchOfRays(const Rover& rover) {
  Wrench sum;
  for (const ContactResult* result : rover.workspace.soil_contacts) {
    const Vec3 arm = WheelWithId(rover.workspace.wheels, result->wheel_id)->position -
                     rover.state.body.base.position;
    sum.force += result->force;
    sum.torque += *result->torque + arm.cross(result->force);
  }
  return sum;
}

// Records the answers, and shows each wheel rolling where its ray ended.
void RecordRays(Rover& rover, double dt) {
  RoverState& state = rover.state;
  for (const ContactResult* result : rover.workspace.soil_contacts) {
    const uint32_t w = result->wheel_id - rover.workspace.wheels.front().id;
    const WheelModel& model = rover.model->wheels[w];
    const WheelState& wheel = rover.workspace.wheels[w];
    WheelData& data = state.wheels[w];
    data.soil.applied.force += result->force;
    data.soil.applied.torque += *result->torque;
    for (Wrench* sum : {&data.impulses.applied, &data.impulses.returned}) {
      sum->force += dt * result->force;
      sum->torque += dt * *result->torque;
    }
    data.returned_impulse += dt * result->force;
    data.applied_impulse += dt * result->force;
    data.load += result->force.dot(*result->normal);
    data.impulses.normal += dt * result->force.dot(*result->normal);

    state.body.rates[model.spin] = RollingSpeed(wheel) / wheel.radius;
    // There are no motor constraints here: the soil's push along the heading is the motor's.
    const double push = result->force.dot(FrameOf(wheel.Axle(), *result->normal).heading);
    if (wheel.throttle != 0)
      state.stats.motor_energy += std::max(0.0, dt * push * RollingSpeed(wheel));
    if (!model.strut) continue;
    const double lift =
        (*result->point - wheel.position).dot(wheel.orientation * Vec3::UnitZ()) + wheel.radius;
    state.body.positions[*model.strut] =
        std::clamp(lift, 0.0, rover.model->joints[*model.strut].upper);
  }
  for (const WheelModel& wheel : rover.model->wheels) {
    state.body.positions[wheel.spin] += dt * state.body.rates[wheel.spin];
  }
  rover.UpdateKinematics();
}

class Raycast final : public Stepper {
 public:
  explicit Raycast(SurfaceVelocity surface_velocity) : surface_velocity_(surface_velocity) {}

  void Prepare(Rover& rover) const override { HoldJoints(rover); }

  void Collide(const CollisionContext& context, Rover& rover) const override {
    CollideRover(context, {LongRayOf, SendAllGroundToSoil}, rover);
    DescribeRays(rover);
  }

  void Advance(const IslandStep& step) const override {
    Island& island = step.workspace.island;
    BeginIsland(step, surface_velocity_);
    for (int i = 0; i < step.size(); ++i) {
      const Wrench& rays = step.rover(i).workspace.ray_wrench = WrenchOfRays(step.rover(i));
      island.member(i).base_wrench.force += rays.force;
      island.member(i).base_wrench.torque += rays.torque;
    }
    island.BuildConstraints(
        [&](int i, ConstraintBuilder& builder) { AddRoverContacts(step.rover(i), builder); });
    island.BuildMassMatrix();
    SolveUnguarded(island);
    ClearLoads(step);
    RecordSolution(step);
    for (int i = 0; i < step.size(); ++i) {
      UpdateResidualMonitor(step.dt, step.settings.ScaleGravity(), step.rover(i));
      IntegrateMember(step, i, /*may_fly=*/true);
      RecordRays(step.rover(i), step.dt);
    }
    Sense(step);
  }

 private:
  const SurfaceVelocity surface_velocity_;
};

}  // namespace

const Stepper& RaycastStepper(SurfaceVelocity surface_velocity) {
  static const Raycast clamping(SurfaceVelocity::kClamp);
  static const Raycast trusting(SurfaceVelocity::kTrust);
  return surface_velocity == SurfaceVelocity::kClamp ? clamping : trusting;
}

}  // namespace rodasolo
