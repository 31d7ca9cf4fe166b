#include "io/urdf/wheels/mounts.h"
#include "absl/strings/str_format.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/urdf/wheels/motors.h"
#include "io/wire/geometry.h"

namespace rodasolo {
namespace {

// rad; the joint's position at which the wheel points straight ahead. CAD models are saved in any
// pose, but a small angle is toe.
double StraightAhead(const UrdfJoint& joint, const UrdfWheel& found) {
  if (!IsCrosswise(found.axle)) return 0;
  const Vec3 from = found.axle - joint.axis * joint.axis.dot(found.axle);
  const Vec3 to = Vec3::UnitY() - joint.axis * joint.axis.y();
  return std::atan2(from.cross(to).dot(joint.axis), from.dot(to));
}

// Returns false if the joint does not turn the wheel to both sides of straight ahead.
bool SetSteering(const UrdfJoint& joint, UrdfWheel& found, ImportNotes& notes) {
  const double zero = StraightAhead(joint, found);
  const auto [nearer, further] = std::minmax({zero - joint.lower, joint.upper - zero});
  if (nearer <= 0) return false;
  if (zero != 0) {
    const Eigen::AngleAxisd turn(zero, joint.axis);
    found.hub = joint.position + turn * (found.hub - joint.position);
    found.axle = turn * found.axle;
    notes.Add("measures steering from straight ahead, and not from the file's zero", joint.name);
  }
  v1::Steering& steering = *found.wheel.mutable_steering();
  const double angle = std::min(nearer, kPi);
  steering.set_max_angle_deg(std::min(Degrees(angle), 180.0));
  const MotorLimits limits = LimitsOfMotor(joint);
  if (limits.effort) steering.set_max_torque(*limits.effort);
  if (limits.speed) steering.set_max_speed(*limits.speed);
  ToProto(joint.position, steering.mutable_pivot());
  const Vec3 kingpin = SnapToAxis(joint.axis.z() > 0 ? joint.axis : -joint.axis);
  if (kingpin != Vec3::UnitZ()) ToProto(kingpin, steering.mutable_axis());
  if (std::min(further, kPi) > 1.01 * angle) {
    notes.Add("steers as far as the nearer limit, to both sides", joint.name);
  }
  if (joint.mimic)
    notes.Add("ignored mimics on steering, since the drive aims each wheel", joint.name);
  return true;
}

// A strut that leans a little, as MacPherson's does, is taken as upright.
bool IsStrut(const UrdfJoint& joint) {
  constexpr double kMaxTravel = 100;  // m; more means "no limit".
  return joint.is_prismatic && std::abs(joint.axis.z()) > std::cos(Radians(15)) &&
         joint.upper - joint.lower < kMaxTravel && !joint.mimic && !joint.is_mimicked;
}

// URDF has no springs, so assume one that rests at the joint's zero, or mid-travel if the zero is
// near a stop. A static sag s gives the frequency √(g/s) / 2π. Returns the hub's heights at full
// extension and at rest, relative to the file's.
std::pair<double, double> SetStrut(const UrdfJoint& joint, v1::Wheel& wheel, ImportNotes& notes) {
  const double travel = joint.upper - joint.lower;
  const double droop = joint.axis.z() > 0 ? -joint.lower : joint.upper;
  const double sag = std::abs(droop / travel - 0.5) < 0.4 ? droop : travel / 2;
  v1::Suspension& suspension = *wheel.mutable_suspension();
  suspension.set_travel(travel);
  suspension.set_frequency(std::sqrt(kEarthGravity / sag) / (2 * kPi));
  if (joint.damping > 0) suspension.set_damping(joint.damping);
  notes.Add("assumed springs that rest between the stops on Earth (see suspension.stiffness)",
            joint.name);
  return {-droop, sag - droop};
}

void MountWheel(const std::set<int>& free_swivels, const v1::Rover& changes, UrdfBodies& bodies,
                UrdfWheel& found, ImportNotes& notes) {
  v1::Wheel& wheel = found.wheel;
  std::pair<double, double> strut;  // As SetStrut returns it.
  LumpedMass knuckle;
  for (; found.carrier > 0; found.carrier = bodies[found.carrier].parent) {
    const UrdfBody& body = bodies[found.carrier];
    if (body.children.size() > 1 || free_swivels.contains(found.carrier) ||
        FindNamed(changes.links(), body.name) != nullptr) {
      break;
    }
    if (IsStrut(body.joint) && !wheel.has_suspension()) {
      strut = SetStrut(body.joint, wheel, notes);
      wheel.set_mass(wheel.mass() + body.mass.mass + std::exchange(knuckle, {}).mass);
    } else if (IsSwivelJoint(body.joint) && !wheel.has_steering() &&
               SetSteering(body.joint, found, notes)) {
      knuckle = body.mass;
    } else {
      break;
    }
  }
  bodies[found.carrier].mass.Add(knuckle);
  ToProto(Vec3(found.hub + strut.first * Vec3::UnitZ()), wheel.mutable_position());
  found.hub.z() += strut.second;
  found.axle = SnapToAxis(found.axle);
  if (found.axle != Vec3::UnitY()) ToProto(found.axle, wheel.mutable_axle());
}

// Real driven wheels between casters are sprung, and soft contacts in other simulators hide a small
// difference in height. Here it would leave them in the air.
void LevelCasters(const UrdfBodies& bodies, const std::set<int>& free_swivels, UrdfWheels& wheels,
                  ImportNotes& notes) {
  const auto is_caster = [&](const UrdfWheel& found) {
    return free_swivels.contains(bodies[found.body].parent);
  };
  UrdfWheels others = wheels;
  std::erase_if(others, is_caster);
  const WheelBase base = MeasureWheelBase(others);
  UrdfWheels lower = wheels;
  const auto depth_of = [&base](const UrdfWheel& found) {
    return base.ground - (found.hub.z() - found.radius);
  };
  std::erase_if(lower, [&](const UrdfWheel& found) { return depth_of(found) < 1e-9; });
  if (others.empty() || !MeasureWheelBase(lower).is_stable) return;
  for (UrdfWheel& found : wheels) {
    const double depth = depth_of(found);
    if (depth > base.level_tolerance()) {
      notes.Add("these casters hold the other wheels off the ground", found.wheel.name());
    } else if (depth > 0 && is_caster(found)) {
      found.hub.z() += depth + base.caster_clearance();
      notes.Add("raised these casters slightly, so that the driven wheels reach the ground",
                found.wheel.name());
    }
  }
}

// A wheel that is drawn a little high tilts its rocker, and with it the kingpins. A steered wheel
// then rolls on its edge, half its width from where the drive takes it to be. Real tyres flatten.
void LevelRockers(const UrdfBodies& bodies, UrdfWheels& wheels, ImportNotes& notes) {
  const WheelBase base = MeasureWheelBase(wheels);
  const auto height_of = [&base](const UrdfWheel& found) {
    return found.hub.z() - found.radius - base.ground;
  };
  const auto steers_on_rocker = [&](const UrdfWheel& found) {
    return found.wheel.has_steering() && IsRocker(bodies, found.carrier, wheels);
  };
  double highest = 0;
  for (const UrdfWheel& found : wheels) {
    if (found.wheel.has_suspension() || found.axle.z() != 0) return;
    highest = std::max(highest, height_of(found));
  }
  if (highest < base.caster_clearance() || highest > base.level_tolerance() ||
      std::ranges::none_of(wheels, steers_on_rocker)) {
    return;
  }
  for (UrdfWheel& found : wheels) {
    found.hub.z() -= height_of(found);
    found.wheel.mutable_position()->set_z(found.hub.z());
  }
  notes.Add(absl::StrFormat("lowered wheels by up to %.2g mm, so that the rockers rest level",
                            1000 * highest));
}

}  // namespace

void MountUrdfWheels(const std::set<int>& free_swivels, const v1::Rover& changes,
                     UrdfBodies& bodies, UrdfWheels& wheels, ImportNotes& notes) {
  LevelCasters(bodies, free_swivels, wheels, notes);
  for (UrdfWheel& found : wheels) MountWheel(free_swivels, changes, bodies, found, notes);
  LevelRockers(bodies, wheels, notes);
}

}  // namespace rodasolo
