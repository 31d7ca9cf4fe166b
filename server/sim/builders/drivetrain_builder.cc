#include "sim/builders/drivetrain_builder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/error.h"
#include "sim/names.h"
#include "vehicle/drive/layout.h"

namespace rodasolo {
namespace {

using CurvePoints = google::protobuf::RepeatedPtrField<v1::CurvePoint>;

absl::StatusOr<Curve> BuildCurve(const CurvePoints& points, const std::string& path,
                                 Curve fallback) {
  if (points.empty()) return fallback;
  Curve curve;
  for (const v1::CurvePoint& point : points) {
    if (!curve.empty() && point.x() <= curve.back().x()) {
      return InvalidField(IndexPath(path, static_cast<int>(curve.size())), " has x = ", point.x(),
                          "; each point's x must be above the one before");
    }
    curve.emplace_back(point.x(), point.y());
  }
  return curve;
}

absl::StatusOr<TyreModel> BuildTyre(const v1::Tyre& tyre, const std::string& path) {
  TyreModel model;
  RODASOLO_ASSIGN_OR_RETURN(
      model.along, BuildCurve(tyre.along(), path + ".along", {{0, 0}, {0.06, 1.2}, {0.2, 1}}));
  RODASOLO_ASSIGN_OR_RETURN(model.across, BuildCurve(tyre.across_deg(), path + ".across_deg",
                                                     {{0, 0}, {3, 1.2}, {20, 1}}));
  for (Vec2& point : model.across) point.x() = Radians(point.x());
  return model;
}

// N·m; τ = 2·m·g·r, which pulls with twice the weight on Earth of the wheel's carried mass m.
double DefaultTorque(const WheelModel& wheel) {
  return 2 * wheel.carried_mass * kEarthGravity * wheel.radius;
}

// m/s; the default top speed, v = Fr·sqrt(g·r). Similar rovers pitch and roll alike at equal Froude
// numbers Fr. At 3, reversing at full speed does not overturn a rocker-bogie of Curiosity's shape;
// at 4 it can. r is the largest radius, so that all the wheels reach their limits together.
double DefaultRimSpeed(const RoverModel& model, double gravity) {
  constexpr double kFroudeNumber = 3;
  const double radius = std::ranges::max_element(model.wheels, {}, &WheelModel::radius)->radius;
  return kFroudeNumber * std::sqrt(gravity * radius);
}

absl::StatusOr<MotorModel> BuildMotor(const v1::Wheel& wheel, const std::string& path,
                                      const WheelModel& model, int index, double rim_speed) {
  MotorModel motor{
      .wheels = {index},
      .max_torque = wheel.has_max_torque() ? wheel.max_torque() : DefaultTorque(model),
      .max_speed = wheel.has_max_speed() ? wheel.max_speed() : rim_speed / model.radius};
  RODASOLO_ASSIGN_OR_RETURN(motor.curve,
                            BuildCurve(wheel.torque_curve(), path + ".torque_curve", {}));
  if (motor.curve.empty()) return motor;
  if (motor.curve.back().x() == 0) {
    return InvalidField(path + ".torque_curve",
                        " ends at speed 0; add a point at the motor's top speed");
  }
  const double curve_end = motor.curve.back().x();
  motor.max_speed = wheel.has_max_speed() ? std::min(wheel.max_speed(), curve_end) : curve_end;
  motor.envelope = motor.curve;
  for (size_t i = motor.envelope.size() - 1; i-- > 0;) {
    motor.envelope[i].y() = std::max(motor.envelope[i].y(), motor.envelope[i + 1].y());
  }
  return motor;
}

// Merges the wheels' motors into one, with their total torque and the first one's curve and speed.
absl::Status AddDifferential(const v1::Differential& differential, const std::string& path,
                             RoverModel& model) {
  if (differential.wheels_size() < 2)
    return InvalidField(path + ".wheels", " must name at least two wheels");
  MotorModel joined;
  for (int i = 0; i < differential.wheels_size(); ++i) {
    const std::string item = ItemPath(path, "wheels", i);
    RODASOLO_ASSIGN_OR_RETURN(const int wheel, FindWheel(model, differential.wheels(i), item));
    const auto own = std::ranges::find(model.motors, std::vector{wheel}, &MotorModel::wheels);
    if (own == model.motors.end()) {
      return InvalidField(item, " is \"", differential.wheels(i),
                          "\"; it must be a driven wheel, and in one differential only");
    }
    if (i == 0) {
      joined = *own;
    } else if (model.wheels[wheel].axle.dot(model.wheels[joined.wheels[0]].axle) < 0) {
      return InvalidField(item, " is \"", differential.wheels(i),
                          "\", whose axle opposes that of \"", differential.wheels(0),
                          "\"; point each `axle` to the left");
    } else {
      joined.wheels.push_back(wheel);
      joined.max_torque += own->max_torque;
    }
    model.motors.erase(own);
  }
  std::ranges::sort(joined.wheels);
  joined.lock_torque = differential.lock_torque();
  model.motors.push_back(std::move(joined));
  return absl::OkStatus();
}

// Couples the wheels on each side to the first of them.
void AddTracks(RoverModel& model) {
  std::array<std::optional<int>, 2> leaders;
  for (int w = 0; w < std::ssize(model.wheels); ++w) {
    model.wheels[w].tyre.reset();
    std::optional<int>& leader = leaders[model.wheels[w].position.y() > model.drive.center.y()];
    if (leader) {
      model.tracks.emplace_back(*leader, w);
    } else {
      leader = w;
    }
  }
}

std::optional<DriveKind> KindOfDrive(v1::Drive drive) {
  switch (drive) {
    case v1::DRIVE_SKID:
      return DriveKind::kSkid;
    case v1::DRIVE_ACKERMANN:
      return DriveKind::kAckermann;
    case v1::DRIVE_CORNERS:
      return DriveKind::kCorners;
    case v1::DRIVE_TRACKS:
      return DriveKind::kTracks;
    case v1::DRIVE_OMNI:
    case v1::DRIVE_MECANUM:
      return DriveKind::kOmni;
    default:
      return std::nullopt;
  }
}

// A drive of omni or mecanum supplies what the driven wheels' `rollers` leave out. The rollers that
// touch the ground then form a diamond, which gives the longest lever in a turn.
absl::Status AddRollers(const v1::Rover& rover, const std::string& path, RoverModel& model) {
  constexpr double kDefaultResistance = 0.01;  // Assumed, for a small roller on a hard floor.
  const std::vector<bool> driven = DrivenWheels(model);
  Eigen::AlignedBox3d hubs;
  for (const MotorModel& motor : model.motors) {
    for (const int w : motor.wheels) hubs.extend(model.wheels[w].position);
  }
  for (int w = 0; w < rover.wheels_size(); ++w) {
    const v1::Rollers& in = rover.wheels(w).rollers();
    WheelModel& wheel = model.wheels[w];
    const bool is_implied = driven[w] && KindOfDrive(rover.drive()) == DriveKind::kOmni;
    if (!rover.wheels(w).has_rollers() && !is_implied) continue;
    if (wheel.tyre || rover.drive() == v1::DRIVE_TRACKS) {
      return InvalidField(ItemPath(path, "wheels", w), " has rollers, so it cannot ",
                          wheel.tyre ? "have a `tyre`" : "run in a track", "; remove one of them");
    }
    double angle = Radians(in.angle_deg());
    if (is_implied && rover.drive() == v1::DRIVE_MECANUM && !in.has_angle_deg()) {
      const Vec3 corner = wheel.position - hubs.center();
      angle = (corner.x() >= 0) == (corner.y() >= 0) ? -kPi / 4 : kPi / 4;
    }
    wheel.rollers = {{std::cos(angle), std::sin(angle)},
                     in.has_resistance() ? in.resistance() : kDefaultResistance};
  }
  return absl::OkStatus();
}

absl::Status BuildDrive(v1::Drive drive, const std::string& path, RoverModel& model) {
  const std::optional<DriveKind> kind = KindOfDrive(drive);
  DescribeDrive(kind, model);
  if (kind == DriveKind::kOmni && model.drive.kind != kind) {
    return InvalidField(path + ".drive",
                        " needs at least three driven wheels, whose rollers grip in different "
                        "directions; set each omni wheel's `axle`, or use four mecanum wheels");
  }
  if (kind && model.drive.kind != kind) {
    return InvalidField(path + ".drive",
                        " needs wheels that steer; give some of them `steering: {}`");
  }
  if (kind != DriveKind::kTracks) return absl::OkStatus();
  for (int w = 0; w < std::ssize(model.wheels); ++w) {
    if (model.wheels[w].axle.y() > 0) continue;
    return InvalidField(ItemPath(path, "wheels", w) + ".axle",
                        " must point to the left in a track, as [0, 1, 0] does");
  }
  AddTracks(model);
  return absl::OkStatus();
}

constexpr double kWeightFraction = 0.5;

// A link and its descendants. Distances are measured along the links, so they are upper bounds
// in any pose.
struct Subtree {
  double mass = 0;                       // kg.
  double moment = 0;                     // kg·m; each mass times its distance from the joint.
  std::optional<double> wheel_distance;  // m to its furthest hub, if it has a wheel.
};

std::vector<Subtree> SumSubtrees(const RoverModel& model) {
  std::vector<Subtree> subtrees(model.joints.size());
  for (const WheelModel& wheel : model.wheels) subtrees[wheel.spin].wheel_distance = 0;
  for (size_t j = model.joints.size(); j-- > 0;) {
    const JointModel& joint = model.joints[j];
    Subtree& own = subtrees[j];
    own.mass += joint.mass;
    // The torque that spins the link up counts as a force at the rover's furthest wheel.
    own.moment += joint.mass * joint.center_of_mass.norm() + joint.about_axis / model.length;
    if (joint.parent == kBase) continue;
    Subtree& parent = subtrees[joint.parent];
    const double offset = joint.origin.norm();
    parent.mass += own.mass;
    parent.moment += own.moment + own.mass * offset;
    if (own.wheel_distance) {
      parent.wheel_distance =
          std::max(parent.wheel_distance.value_or(0), *own.wheel_distance + offset);
    }
  }
  return subtrees;
}

// N per unit acceleration of the joint: Σ m if it slides, and Σ m·r if it turns. A joint that
// carries a wheel may move the whole rover instead.
double InertialForce(const RoverModel& model, const JointModel& joint, const Subtree& subtree) {
  if (joint.prismatic) return subtree.wheel_distance ? model.mass : subtree.mass;
  return std::max(subtree.moment, model.mass * subtree.wheel_distance.value_or(0));
}

}  // namespace

absl::Status BuildDrivetrain(const v1::Rover& rover, double gravity, const std::string& path,
                             RoverModel& model) {
  if (model.wheels.empty()) return absl::OkStatus();
  const double rim_speed = DefaultRimSpeed(model, gravity);
  for (int w = 0; w < rover.wheels_size(); ++w) {
    const v1::Wheel& wheel = rover.wheels(w);
    const std::string item = ItemPath(path, "wheels", w);
    WheelModel& built = model.wheels[w];
    built.brake_torque = wheel.has_brake_torque()
                             ? wheel.brake_torque()
                             : std::max(wheel.max_torque(), DefaultTorque(built));
    built.rolling_resistance = wheel.rolling_resistance();
    if (wheel.has_tyre()) {
      RODASOLO_ASSIGN_OR_RETURN(built.tyre, BuildTyre(wheel.tyre(), item + ".tyre"));
    }
    if (wheel.has_driven() && !wheel.driven()) continue;
    RODASOLO_ASSIGN_OR_RETURN(model.motors.emplace_back(),
                              BuildMotor(wheel, item, built, w, rim_speed));
  }
  for (int i = 0; i < rover.differentials_size(); ++i) {
    RODASOLO_RETURN_IF_ERROR(
        AddDifferential(rover.differentials(i), ItemPath(path, "differentials", i), model));
  }
  RODASOLO_RETURN_IF_ERROR(AddRollers(rover, path, model));
  return BuildDrive(rover.drive(), path, model);
}

std::vector<double> DefaultServoAccelerations(const RoverModel& model, double gravity) {
  const std::vector<Subtree> subtrees = SumSubtrees(model);
  std::vector<double> own(model.joints.size());
  for (size_t j = 0; j < own.size(); ++j) {
    own[j] = InertialForce(model, model.joints[j], subtrees[j]);
  }
  std::vector<double> geared = own;
  for (const CouplingModel& coupling : model.couplings) {
    const double ratio = std::abs(coupling.ratio);
    if (ratio == 0) continue;
    geared[coupling.follows] = std::max(geared[coupling.follows], own[coupling.joint] * ratio);
    geared[coupling.joint] = std::max(geared[coupling.joint], own[coupling.follows] / ratio);
  }
  const double allowed = kWeightFraction * model.mass * gravity;
  std::vector<double> accelerations(geared.size());
  std::ranges::transform(geared, accelerations.begin(),
                         [&](double force) { return force > 0 ? allowed / force : kInfinity; });
  return accelerations;
}

}  // namespace rodasolo
