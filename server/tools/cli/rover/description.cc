#include "tools/cli/rover/description.h"

#include <algorithm>
#include <cmath>

#include "io/wire/geometry.h"
#include "multibody/collision/placement.h"
#include "vehicle/drive/commands.h"

namespace rodasolo::inspection {
namespace {

JointDescription JointOf(const Rover& rover, int joint) {
  const Kinematics::Link& link = rover.link(joint);
  return {rover.model->joints[joint], rover.state.body.base.position + link.origin, link.axis};
}

Mount MountOf(const Rover& rover, int link) {
  if (link == kBase) return {};
  return {rover.model->joints[link].name, JointOf(rover, link).position};
}

const char* RoleName(WheelRole role) {
  if (role == WheelRole::kSteered) return "steered";
  if (role == WheelRole::kCarried) return "carried";
  return role == WheelRole::kFollows ? "follows" : "fixed";
}

void DescribeMasses(const Rover& rover, RoverDescription& out) {
  const RoverModel& model = *rover.model;
  out.chassis_mass = model.base_mass;
  for (int j = 0; j < std::ssize(model.joints); ++j) {
    (j < model.link_count ? out.link_mass : out.wheel_mass) += model.joints[j].mass;
  }
  out.center_of_mass =
      rover.state.body.base.position + rover.workspace.kinematics.CenterOfMass(model).first;
}

void DescribeWheels(const Rover& rover, RoverDescription& out) {
  for (const WheelModel& model : rover.model->wheels) {
    const JointDescription spin = JointOf(rover, model.spin);
    const Vec3 level = spin.axis.cross(Vec3::UnitZ());
    const Vec3 heading = level.norm() > 1e-9 ? level.normalized() : Vec3(Vec3::UnitX());
    WheelDescription wheel{
        .model = model,
        .parent = MountOf(rover, model.carrier),
        .solid = {CylinderGeometry{model.radius, model.width / 2}, spin.position},
        .role = RoleName(model.role)};
    wheel.solid.axes << heading, spin.axis.cross(heading), spin.axis;
    if (model.steer) wheel.steering = JointOf(rover, *model.steer);
    if (model.strut) wheel.strut = JointOf(rover, *model.strut);
    if (model.rollers) {
      wheel.roller_angle = std::atan2(model.rollers->axis.y(), model.rollers->axis.x());
    }
    out.wheels.push_back(std::move(wheel));
  }
  for (const MotorModel& motor : rover.model->motors) {
    for (const int w : motor.wheels) {
      out.wheels[w].motor = MotorRating{motor.TorquePerWheel(), motor.max_speed};
    }
  }
}

const char* KindOfJoint(const JointModel& joint) {
  if (joint.lower == joint.upper) return "locked";
  if (joint.servo) return "servo";
  return joint.stiffness > 0 ? "sprung" : "free";
}

void DescribeLinks(const Rover& rover, RoverDescription& out) {
  const RoverModel& model = *rover.model;
  for (int j = 0; j < model.link_count; ++j) {
    out.links.push_back(
        {JointOf(rover, j), MountOf(rover, model.joints[j].parent), KindOfJoint(model.joints[j])});
  }
  for (const Swivel& swivel : model.drive.swivels) out.links[swivel.joint].swivels = true;
  for (const CouplingModel& coupling : model.couplings) {
    LinkDescription& link = out.links[coupling.joint];
    link.kind = "coupled";
    link.coupling = LinkCoupling{model.joints[coupling.follows].name, coupling.ratio};
  }
}

const char* ShapeName(const Collider& collider) {
  if (collider.span) return "belt";
  const Geometry& geometry = collider.solid->geometry();
  if (std::holds_alternative<BoxGeometry>(geometry)) return "box";
  if (std::holds_alternative<SphereGeometry>(geometry)) return "sphere";
  return std::holds_alternative<CylinderGeometry>(geometry) ? "cylinder" : "hull";
}

void DescribeColliders(Rover& rover, RoverDescription& out) {
  const RoverModel& model = *rover.model;
  for (const Collider& collider : model.bodies()) {
    const PosedSolid pose = PoseOf(rover.Body(), collider);
    out.colliders.push_back(
        {collider.name, MountOf(rover, collider.link),
         Solid{pose.solid->geometry(), pose.center, pose.axes}, ShapeName(collider),
         std::isfinite(collider.friction) ? std::optional(collider.friction) : std::nullopt});
  }
  const auto is_on_chassis = [](const Collider& each) { return each.link == kBase && !each.span; };
  if (std::ranges::none_of(model.bodies(), is_on_chassis)) {
    out.outline =
        Solid{BoxGeometry{model.box.half_size}, rover.state.body.base.position + model.box.center};
  }
}

Eigen::AlignedBox3d BoundsOfSolid(const Solid& solid) {
  Eigen::AlignedBox3d bounds;
  for (int axis = 0; axis < 3; ++axis) {
    bounds.extend(solid.Furthest(Vec3::Unit(axis))).extend(solid.Furthest(-Vec3::Unit(axis)));
  }
  return bounds;
}

void MeasureHeights(const RoverModel& model, RoverDescription& out) {
  double radius = 0;
  for (const WheelDescription& wheel : out.wheels) {
    out.bounds.extend(BoundsOfSolid(wheel.solid));
    radius = std::max(radius, wheel.model.radius);
  }
  const double under_wheels = out.bounds.min().z();
  for (const ColliderDescription& each : out.colliders)
    out.bounds.extend(BoundsOfSolid(each.solid));
  out.ground = out.wheels.empty() ? out.bounds.min().z() : under_wheels;
  if (out.outline) out.bounds.extend(BoundsOfSolid(*out.outline));

  // Files often put a caster a little above the ground, and the rover then tips onto it.
  const double negligible = out.wheels.empty() ? 0.02 * model.length : 0.1 * radius;
  const auto measure = [&](auto& part) {
    part.height = part.solid.Furthest(-Vec3::UnitZ()).z() - out.ground;
    part.touches = part.height <= negligible;
  };
  for (WheelDescription& wheel : out.wheels) measure(wheel);
  for (size_t i = 0; i < out.colliders.size(); ++i) {
    ColliderDescription& collider = out.colliders[i];
    measure(collider);
    // The rover is meant to stand on a caster, a foot or a belt, but not on its chassis's box.
    if (model.bodies()[i].span || (collider.touches && !model.bodies()[i].is_envelope)) continue;
    if (!out.lowest || collider.height < out.colliders[*out.lowest].height) out.lowest = i;
  }
}

void MeasureWheelbase(RoverDescription& out) {
  Eigen::AlignedBox3d all;
  Eigen::AlignedBox3d guiding;
  for (const WheelDescription& wheel : out.wheels) {
    all.extend(wheel.solid.center);
    if (wheel.model.role != WheelRole::kFollows) guiding.extend(wheel.solid.center);
  }
  const Vec3 span = (guiding.isEmpty() ? all : guiding).sizes();
  out.wheelbase = span.x();
  out.track = span.y();
}

const char* DriveName(const RoverDescription& rover, DriveKind kind) {
  if (kind == DriveKind::kSkid) return "skid";
  if (kind == DriveKind::kAckermann) return "ackermann";
  if (kind == DriveKind::kCorners) return "corners";
  if (kind == DriveKind::kTracks) return "tracks";
  const auto is_mecanum = [](const WheelDescription& wheel) {
    return std::abs(wheel.roller_angle.value_or(0)) > Radians(1);
  };
  return std::ranges::any_of(rover.wheels, is_mecanum) ? "mecanum" : "omni";
}

void DescribeDriving(const RoverModel& model, RoverDescription& out) {
  const DriveModel& drive = model.drive;
  out.drive = DriveName(out, drive.kind);
  Eigen::AlignedBox3d driven;
  for (const WheelDescription& wheel : out.wheels) {
    if (wheel.motor) driven.extend(wheel.solid.center);
  }
  out.top_speed = TopSpeedOf(model);
  if (drive.kind == DriveKind::kAckermann) {
    if (drive.max_curvature > 0) out.turn_radius = 1 / drive.max_curvature;
  } else if (!driven.isEmpty() && (!drive.Skids() || driven.sizes().y() > 1e-6)) {
    out.turn_radius = 0;
  }
}

}  // namespace

RoverDescription Describe(Rover rover, const v1::Rover& keys) {
  rover.state.body.base = {.position = FromProto(keys.chassis().center_of_mass())};
  rover.UpdateKinematics();
  RoverDescription out;
  DescribeMasses(rover, out);
  DescribeWheels(rover, out);
  DescribeLinks(rover, out);
  DescribeColliders(rover, out);
  MeasureHeights(*rover.model, out);
  if (out.wheels.empty()) return out;
  for (int w = 0; w < keys.wheels_size(); ++w) {
    const v1::Wheel& wheel = keys.wheels(w);
    if (!out.wheels[w].motor || !wheel.torque_curve().empty()) continue;
    out.has_default_torque |= !wheel.has_max_torque();
    out.has_default_speed |= !wheel.has_max_speed();
  }
  MeasureWheelbase(out);
  DescribeDriving(*rover.model, out);
  return out;
}

}  // namespace rodasolo::inspection
