#include "io/urdf/wheels/motors.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// URDF has no way to leave `velocity` out of a limit, so files say 100 or 1000 to mean "no limit".
// A very small wheel may really spin that fast, so the Froude number ωr / √(gr) must be high too.
bool IsPlaceholderSpeed(double speed, double radius) {
  constexpr double kMinSpeed = 100;  // rad/s.
  constexpr double kMinFroudeNumber = 10;
  return speed >= kMinSpeed &&
         speed * radius > kMinFroudeNumber * std::sqrt(kEarthGravity * radius);
}

bool SetsTopSpeed(const v1::Wheel* change) {
  return change != nullptr && (change->has_max_speed() || !change->torque_curve().empty());
}

void SetWheelMotor(const UrdfBody& body, const v1::Rover& changes, v1::Wheel& wheel,
                   ImportNotes& notes) {
  const UrdfJoint& joint = body.joint;
  const MotorLimits limits = LimitsOfMotor(joint);
  if (limits.effort) wheel.set_max_torque(*limits.effort);
  if (limits.speed && !IsPlaceholderSpeed(*limits.speed, wheel.radius())) {
    wheel.set_max_speed(*limits.speed);
  } else if (joint.velocity > 0 && (!wheel.has_driven() || wheel.driven()) &&
             !SetsTopSpeed(&changes.every_wheel()) &&
             !SetsTopSpeed(FindNamed(changes.wheels(), body.name))) {
    notes.Add(
        "took the default top speed for a velocity limit that looks like a placeholder (see "
        "max_speed)",
        joint.name);
  }
}

void SetWheelDynamics(const UrdfBody& body, v1::Wheel& wheel) {
  const UrdfJoint& joint = body.joint;
  wheel.set_mass(body.mass.mass);
  const double inertia =
      joint.axis.dot(body.mass.inertia * joint.axis) +
      body.mass.mass * (body.mass.center - joint.position).cross(joint.axis).squaredNorm();
  if (inertia > 0) wheel.set_spin_inertia(inertia);
  if (joint.friction > 0) wheel.set_axle_friction(joint.friction);
  if (joint.damping > 0) wheel.set_axle_damping(joint.damping);
}

bool SetsDriven(const v1::Rover& changes, const std::string& wheel) {
  const v1::Wheel* change = FindNamed(changes.wheels(), wheel);
  return changes.every_wheel().has_driven() || (change != nullptr && change->has_driven());
}

// Controllers tell best, if they name any axle. Efforts of 0 tell only if some wheel has another.
void MarkPassiveWheels(const UrdfBodies& bodies, const std::set<int>& free_swivels,
                       const v1::Rover& changes, UrdfWheels& wheels, ImportNotes& notes) {
  std::vector<UrdfWheel*> unknown;
  bool has_controller = false;
  bool has_motor = false;
  bool has_effort = false;
  for (UrdfWheel& found : wheels) {
    const UrdfJoint& joint = bodies[found.body].joint;
    const auto carries = [&](int swivel) { return IsBeyond(bodies, found.body, swivel); };
    if (std::ranges::any_of(free_swivels, carries)) {
      found.wheel.set_driven(false);
      continue;
    }
    has_controller |= joint.is_actuated;
    has_motor |= !joint.is_marked_passive();
    has_effort |= joint.effort > 0;
    if (!joint.is_actuated && !joint.mimic && !SetsDriven(changes, found.wheel.name())) {
      unknown.push_back(&found);
    }
  }
  for (UrdfWheel* found : unknown) {
    const UrdfJoint& joint = bodies[found->body].joint;
    const std::string& name = found->wheel.name();
    if (has_controller) {
      found->wheel.set_driven(false);
      notes.Add("took wheels that no transmission or controller names as undriven (see driven)",
                name);
    } else if (has_motor && joint.is_marked_passive()) {
      found->wheel.set_driven(false);
      notes.Add("took wheels with an effort of 0 as undriven (see driven)", name);
    } else if (joint.effort == 0 && (has_effort || joint.has_limits)) {
      notes.Add("gave the default motor to wheels whose effort is not set (see driven, max_torque)",
                name);
    }
  }
}

}  // namespace

MotorLimits LimitsOfMotor(const UrdfJoint& joint) {
  constexpr double kHugeEffort = 1e9;  // N·m or N.
  constexpr double kHugeSpeed = 1e4;   // rad/s or m/s.
  MotorLimits limits;
  if (joint.effort > 0 && joint.effort < kHugeEffort) limits.effort = joint.effort;
  if (joint.velocity > 0 && joint.velocity < kHugeSpeed) limits.speed = joint.velocity;
  return limits;
}

void SetUrdfMotors(const UrdfBodies& bodies, const std::set<int>& free_swivels,
                   const v1::Rover& changes, UrdfWheels& wheels, ImportNotes& notes) {
  MarkPassiveWheels(bodies, free_swivels, changes, wheels, notes);
  for (UrdfWheel& found : wheels) {
    SetWheelDynamics(bodies[found.body], found.wheel);
    SetWheelMotor(bodies[found.body], changes, found.wheel, notes);
  }
}

}  // namespace rodasolo
