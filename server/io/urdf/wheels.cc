#include "io/urdf/wheels.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/text/text.h"
#include "io/wire/geometry.h"

namespace rodasolo {
namespace {

struct TyreSize {
  double radius = 0;  // m; 0 if no shape gives it.
  double width = 0;   // m.
  double offset = 0;  // m along the axle, from the joint to the tyre's centre.
};

// Measures the largest shapes of a kind that are centred on the axle; smaller ones are hubs.
TyreSize MeasureTyre(const std::vector<UrdfShape>& shapes, UrdfShape::Kind kind,
                     const UrdfJoint& axle) {
  const auto radius_of = [&](const UrdfShape& shape) {
    const bool is_round =
        shape.kind == kind && (kind == UrdfShape::Kind::kSphere || axle.IsAlong(shape.axes.col(2)));
    const double off_axis = (shape.center - axle.position).cross(axle.axis).norm();
    return is_round && off_axis < 0.1 * shape.half.x() ? shape.half.x() : 0;
  };
  double radius = 0;
  for (const UrdfShape& shape : shapes) radius = std::max(radius, radius_of(shape));
  if (radius == 0) return {};
  double low = kInfinity;
  double high = -kInfinity;
  for (const UrdfShape& shape : shapes) {
    if (radius_of(shape) < 0.8 * radius) continue;
    const double middle = (shape.center - axle.position).dot(axle.axis);
    low = std::min(low, middle - shape.half.z());
    high = std::max(high, middle + shape.half.z());
  }
  return {radius, high - low, (high + low) / 2};
}

// Its size is left absent where neither the file nor the scenario gives it.
UrdfWheel SizeWheel(const UrdfBody& body, int index, const v1::Rover& changes) {
  UrdfWheel found{.body = index, .carrier = body.parent};
  v1::Wheel& wheel = found.wheel;
  wheel.set_name(body.name);
  TyreSize size = MeasureTyre(body.collisions, UrdfShape::Kind::kCylinder, body.joint);
  if (size.radius == 0) size = MeasureTyre(body.visuals, UrdfShape::Kind::kCylinder, body.joint);
  if (size.radius == 0) {
    size = MeasureTyre(body.collisions, UrdfShape::Kind::kSphere, body.joint);
    if (size.radius > 0) wheel.set_probe(v1::PROBE_SPHERE);
  }
  if (size.radius > 0) wheel.set_radius(size.radius);
  if (size.width > 0) wheel.set_width(size.width);
  for (const v1::Wheel* change : {&changes.every_wheel(), FindNamed(changes.wheels(), body.name)}) {
    if (change != nullptr && change->has_radius()) wheel.set_radius(change->radius());
    if (change != nullptr && change->has_width()) wheel.set_width(change->width());
  }
  found.hub = body.joint.position + size.offset * body.joint.axis;
  found.radius = wheel.radius();
  return found;
}

// A camera's tilt joint can be continuous like a wheel's, but it is far above the ground.
void DropWheelsInTheAir(const UrdfBodies& bodies, const v1::Rover& changes, UrdfWheels& wheels) {
  double ground = kInfinity;
  double max_clearance = 0;
  for (const UrdfWheel& found : wheels) {
    ground = std::min(ground, found.hub.z() - found.radius);
    max_clearance = std::max(
        {max_clearance, 1.5 * found.radius, 0.1 * (found.hub - wheels[0].hub).head<2>().norm()});
  }
  std::erase_if(wheels, [&](const UrdfWheel& found) {
    return found.hub.z() - found.radius > ground + max_clearance &&
           !bodies[found.body].NameContains("wheel") &&
           FindNamed(changes.wheels(), found.wheel.name()) == nullptr;
  });
}

// A lander has shapes to stand on, and nothing that may have been meant as a wheel.
bool IsMeantToHaveNoWheels(const UrdfBodies& bodies) {
  const auto is_like_a_wheel = [](const UrdfBody& body) {
    return body.parent >= 0 && (body.joint.is_continuous() || body.NameContains("wheel"));
  };
  const auto has_shapes = [](const UrdfBody& body) { return !body.collisions.empty(); };
  return std::ranges::none_of(bodies, is_like_a_wheel) && std::ranges::any_of(bodies, has_shapes);
}

absl::Status NoWheelsError(const UrdfBodies& bodies) {
  std::vector<std::string> continuous;
  for (size_t i = 1; i < bodies.size() && continuous.size() < 8; ++i) {
    if (bodies[i].joint.is_continuous()) continuous.push_back(bodies[i].joint.name);
  }
  return Invalid("it has no wheel, which is a continuous joint about the root link's Y with no ",
                 "moving part beyond it; X must be forward and Z up",
                 continuous.empty() ? "" : ". Its continuous joints are ",
                 absl::StrJoin(continuous, ", "));
}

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

void SetMotor(const UrdfBody& body, const v1::Rover& changes, v1::Wheel& wheel,
              ImportNotes& notes) {
  const UrdfJoint& joint = body.joint;
  wheel.set_mass(body.mass.mass);
  const double inertia =
      joint.axis.dot(body.mass.inertia * joint.axis) +
      body.mass.mass * (body.mass.center - joint.position).cross(joint.axis).squaredNorm();
  if (inertia > 0) wheel.set_spin_inertia(inertia);
  if (joint.effort > 0) wheel.set_max_torque(joint.effort);
  if (!IsPlaceholderSpeed(joint.velocity, wheel.radius())) {
    if (joint.velocity > 0) wheel.set_max_speed(joint.velocity);
  } else if (!SetsTopSpeed(&changes.every_wheel()) &&
             !SetsTopSpeed(FindNamed(changes.wheels(), body.name))) {
    notes.Add(
        "took the default top speed for a velocity limit that looks like a placeholder (see "
        "max_speed)",
        joint.name);
  }
  if (joint.damping > 0) notes.Add("ignored the damping of axles", joint.name);
  if (std::abs(joint.axis.y()) < std::cos(Radians(0.2))) {
    notes.Add("ignored camber and toe", joint.name);
  }
}

void SetSteering(const UrdfJoint& joint, v1::Wheel& wheel, ImportNotes& notes) {
  v1::Steering& steering = *wheel.mutable_steering();
  const double angle = std::min({-joint.lower, joint.upper, kPi});
  steering.set_max_angle_deg(std::min(Degrees(angle), 180.0));
  if (joint.effort > 0) steering.set_max_torque(joint.effort);
  if (joint.velocity > 0) steering.set_max_speed(joint.velocity);
  ToProto(joint.position, steering.mutable_pivot());
  if (std::min(std::max(-joint.lower, joint.upper), kPi) > 1.01 * angle) {
    notes.Add("steers as far as the nearer limit, to both sides", joint.name);
  }
  if (joint.mimic)
    notes.Add("ignored mimics on steering, since the drive aims each wheel", joint.name);
  if (joint.damping > 0) notes.Add("ignored the damping of steering", joint.name);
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

bool HasMimic(const UrdfJoint& joint, const UrdfBodies& bodies) {
  return joint.mimic || std::ranges::any_of(bodies, [&](const UrdfBody& other) {
           return other.joint.mimic && other.joint.mimic->joint == joint.name;
         });
}

// Turns the vertical joints that carry only this wheel into its steering and its strut.
void AbsorbParentJoints(UrdfBodies& bodies, const v1::Rover& changes, UrdfWheel& found,
                        ImportNotes& notes) {
  v1::Wheel& wheel = found.wheel;
  Vec3 extended = found.hub;
  LumpedMass knuckle;
  for (; found.carrier > 0; found.carrier = bodies[found.carrier].parent) {
    const UrdfBody& body = bodies[found.carrier];
    const UrdfJoint& joint = body.joint;
    if (IsCaster(body)) wheel.set_driven(false);
    if (body.children.size() > 1 || !joint.IsAlong(Vec3::UnitZ()) || IsCaster(body) ||
        FindNamed(changes.links(), body.name) != nullptr) {
      break;
    }
    if (joint.is_prismatic && !wheel.has_suspension() && !HasMimic(joint, bodies)) {
      const auto [extension, rest] = SetStrut(joint, wheel, notes);
      extended.z() += extension;
      found.hub.z() += rest;
      wheel.set_mass(wheel.mass() + body.mass.mass + std::exchange(knuckle, {}).mass);
    } else if (!joint.is_prismatic && !wheel.has_steering() && joint.lower < 0 && joint.upper > 0) {
      SetSteering(joint, wheel, notes);
      knuckle = body.mass;
    } else {
      break;
    }
  }
  bodies[found.carrier].mass.Add(knuckle);
  ToProto(extended, wheel.mutable_position());
}

}  // namespace

WheelBase MeasureWheelBase(const UrdfWheels& wheels) {
  WheelBase base;
  if (!wheels.empty()) base.ground = kInfinity;
  for (const UrdfWheel& wheel : wheels) {
    base.hubs.extend(wheel.hub);
    base.radius = std::max(base.radius, wheel.radius);
    base.ground = std::min(base.ground, wheel.hub.z() - wheel.radius);
  }
  return base;
}

std::set<int> LinkBodies(const UrdfBodies& bodies, const UrdfWheels& wheels) {
  std::set<int> links;
  for (int i = 1; i < std::ssize(bodies); ++i) links.insert(i);
  for (const UrdfWheel& wheel : wheels) {
    for (int i = wheel.body; i != wheel.carrier; i = bodies[i].parent) links.erase(i);
  }
  return links;
}

bool IsCaster(const UrdfBody& body) {
  return body.joint.is_continuous() && body.joint.IsAlong(Vec3::UnitZ()) &&
         (body.NameContains("caster") || body.NameContains("castor") ||
          body.NameContains("swivel"));
}

absl::StatusOr<UrdfWheels> FindUrdfWheels(UrdfBodies& bodies, const v1::Rover& changes,
                                          ImportNotes& notes) {
  UrdfWheels wheels;
  for (int i = 1; i < std::ssize(bodies); ++i) {
    const UrdfBody& body = bodies[i];
    const bool is_named = FindNamed(changes.wheels(), body.name) != nullptr;
    if ((body.joint.is_continuous() || (is_named && !body.joint.is_prismatic)) &&
        body.children.empty() && body.joint.IsAlong(Vec3::UnitY()) &&
        FindNamed(changes.links(), body.name) == nullptr) {
      wheels.push_back(SizeWheel(body, i, changes));
    }
  }
  DropWheelsInTheAir(bodies, changes, wheels);
  if (wheels.empty() && !IsMeantToHaveNoWheels(bodies)) return NoWheelsError(bodies);
  if (wheels.empty()) notes.Add("it has no wheel, so it stands on its collision shapes");

  // Compare to the millimetre, so that rounding does not put a right wheel before its left.
  std::ranges::sort(wheels, [](const UrdfWheel& a, const UrdfWheel& b) {
    return std::tuple(std::round(a.hub.x() * 1000 + 0.01), a.hub.y(), a.body) >
           std::tuple(std::round(b.hub.x() * 1000 + 0.01), b.hub.y(), b.body);
  });
  for (UrdfWheel& found : wheels) {
    if (!found.wheel.has_radius() || !found.wheel.has_width()) {
      return Invalid("wheel ", Quoted(found.wheel.name()), " has no cylinder on its axle to give ",
                     "its size; beside urdf, set every_wheel: {radius: R, width: W} (metres)");
    }
    SetMotor(bodies[found.body], changes, found.wheel, notes);
    AbsorbParentJoints(bodies, changes, found, notes);
  }
  return wheels;
}

}  // namespace rodasolo
