#include "sim/builders/rover_builder.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/error.h"
#include "boundary/tyre.h"
#include "io/wire/geometry.h"
#include "io/wire/shapes.h"
#include "sim/builders/collider_builder.h"
#include "sim/builders/drivetrain_builder.h"
#include "sim/builders/skid_calibration.h"
#include "sim/names.h"
#include "vehicle/wheels/tyre_spring.h"

namespace rodasolo {
namespace {

// m/s²; the Moon's. Motor defaults scale with gravity, and would be too slow to use below this.
constexpr double kMinMotorGravity = 1.62;

// `margin` is how far below 0, as a fraction of the trace, a principal moment may be.
absl::StatusOr<Mat3> BuildInertia(const v1::Inertia& in, double margin, const std::string& path) {
  Mat3 inertia;
  inertia << in.xx(), in.xy(), in.xz(), in.xy(), in.yy(), in.yz(), in.xz(), in.yz(), in.zz();
  const Mat3 shifted = inertia + margin * inertia.trace() * Mat3::Identity();
  const bool definite = shifted(0, 0) > 0 && shifted.topLeftCorner<2, 2>().determinant() > 0 &&
                        shifted.determinant() > 0;
  if (definite || (margin > 0 && inertia.isZero(0))) return inertia;
  return InvalidField(path + ".inertia",
                      " is not positive definite; its principal moments must be above 0 (kg·m²)");
}

// The mass on each wheel: the minimum-norm solution of the static balance on level ground,
//   m_i = M/n + a_i·(Σ a_j·a_jᵀ)⁻¹·M·c
// where a_i is wheel i's horizontal offset from the wheels' centroid, and c the centre of mass's.
std::vector<double> CarriedMasses(const v1::Rover& rover) {
  if (rover.wheels().empty()) return {};
  double mass = rover.chassis().mass();
  Vec3 moment = mass * FromProto(rover.chassis().center_of_mass());
  for (const v1::Link& link : rover.links()) {
    mass += link.mass();
    moment += link.mass() *
              FromProto(link.has_center_of_mass() ? link.center_of_mass() : link.position());
  }
  Vec3 centroid = Vec3::Zero();
  for (const v1::Wheel& wheel : rover.wheels()) {
    mass += wheel.mass();
    moment += wheel.mass() * FromProto(wheel.position());
    centroid += FromProto(wheel.position()) / rover.wheels_size();
  }
  const auto arm = [&](const v1::Wheel& w) -> Vec2 {
    return (FromProto(w.position()) - centroid).head<2>();
  };
  Eigen::Matrix2d moments = 1e-9 * Eigen::Matrix2d::Identity();
  for (const v1::Wheel& wheel : rover.wheels()) moments += arm(wheel) * arm(wheel).transpose();
  const Vec2 gradient = moments.inverse() * (moment - mass * centroid).head<2>();

  const double even = mass / rover.wheels_size();
  std::vector<double> masses;
  for (const v1::Wheel& wheel : rover.wheels()) {
    masses.push_back(std::clamp(even + gradient.dot(arm(wheel)), 0.05 * even, mass));
  }
  return masses;
}

std::optional<RadialSpring> RadialSpringOf(const v1::Wheel& wheel, double carried_mass) {
  if (wheel.compliance_case() == v1::Wheel::COMPLIANCE_NOT_SET) return std::nullopt;
  return MakeRadialSpring(
      wheel.has_radial_stiffness()
          ? wheel.radial_stiffness()
          : StiffnessAtPressure(wheel.tyre_pressure(), wheel.radius(), wheel.width()),
      wheel.has_hysteresis() ? wheel.hysteresis() : kDefaultHysteresis, carried_mass);
}

constexpr double kMaxLeanCosine = 0.7071;  // Of 45°.

absl::StatusOr<Vec3> AxleOf(const v1::Wheel& wheel, const std::string& path) {
  if (!wheel.has_axle()) return Vec3(Vec3::UnitY());
  Vec3 axle = FromProto(wheel.axle()).normalized();
  if (axle.head<2>().norm() >= kMaxLeanCosine) return axle;
  return InvalidField(path + ".axle",
                      " must be a direction within 45° of level, such as [0, 1, 0]");
}

// It points up, so that a positive angle steers left.
absl::StatusOr<Vec3> KingpinOf(const v1::Steering& steering, const std::string& path) {
  if (!steering.has_axis()) return Vec3(Vec3::UnitZ());
  const Vec3 axis = FromProto(steering.axis()).normalized();
  if (std::abs(axis.z()) >= kMaxLeanCosine) return Vec3(std::copysign(1.0, axis.z()) * axis);
  return InvalidField(path + ".steering.axis",
                      " must be a direction within 45° of vertical, such as [0, 0, 1]");
}

class RoverBuilder {
 public:
  RoverBuilder(const v1::Rover& rover, const std::string& path) : rover_(rover), path_(path) {}

  absl::StatusOr<RoverModel> Build(double gravity) {
    center_ = FromProto(rover_.chassis().center_of_mass());
    const std::vector<double> carried = CarriedMasses(rover_);
    for (const double mass : carried) servo_force_ += 10 * kEarthGravity * mass;
    for (const v1::Wheel& wheel : rover_.wheels()) radius_ = std::max(radius_, wheel.radius());
    if (rover_.wheels().empty()) {
      servo_force_ = 10 * kEarthGravity * rover_.chassis().mass();
      radius_ = FromProto(rover_.chassis().size()).norm() / 2;
    }

    RODASOLO_RETURN_IF_ERROR(AddChassis());
    for (int i = 0; i < rover_.links_size(); ++i) {
      RODASOLO_RETURN_IF_ERROR(AddLink(rover_.links(i), ItemPath(path_, "links", i)));
    }
    for (int i = 0; i < rover_.wheels_size(); ++i) {
      RODASOLO_RETURN_IF_ERROR(
          AddWheel(rover_.wheels(i), carried[i], ItemPath(path_, "wheels", i)));
    }
    for (int i = 0; i < rover_.couplings_size(); ++i) {
      RODASOLO_RETURN_IF_ERROR(AddCoupling(rover_.couplings(i), ItemPath(path_, "couplings", i)));
    }
    for (int i = 0; i < rover_.anti_roll_bars_size(); ++i) {
      RODASOLO_RETURN_IF_ERROR(
          AddAntiRollBar(rover_.anti_roll_bars(i), ItemPath(path_, "anti_roll_bars", i)));
    }
    RODASOLO_RETURN_IF_ERROR(BuildDrivetrain(rover_, gravity, path_, model_));
    if (rover_.has_max_tilt_deg()) model_.max_tilt = Radians(rover_.max_tilt_deg());
    const v1::HeightScan& scan = rover_.height_scan();
    model_.scan = {static_cast<int>(scan.columns()), static_cast<int>(scan.rows()), scan.spacing()};
    RODASOLO_RETURN_IF_ERROR(BuildColliders(rover_, path_, model_));
    const v1::Belt& belt = rover_.belt();
    if (rover_.has_belt() && model_.drive.kind != DriveKind::kTracks) {
      return InvalidField(path_ + ".belt", " needs `drive: tracks`");
    }
    CompleteRoverModel(
        model_, {belt.grouser_height(),
                 belt.has_grouser_pitch() ? belt.grouser_pitch() : 3 * belt.grouser_height()});
    LimitServoAccelerations(gravity);
    CalibrateSkidTurn(gravity, model_);
    return std::move(model_);
  }

 private:
  absl::Status AddChassis() {
    const v1::Chassis& chassis = rover_.chassis();
    const Vec3 size = FromProto(chassis.size());
    model_.base_mass = chassis.mass();
    if (chassis.has_inertia()) {
      RODASOLO_ASSIGN_OR_RETURN(model_.base_inertia,
                                BuildInertia(chassis.inertia(), 0, path_ + ".chassis"));
    } else {  // A solid box: Ixx = m·(y² + z²)/12.
      model_.base_inertia.diagonal() =
          chassis.mass() / 12 * (size.squaredNorm() - size.array().square());
    }
    model_.box = {.center = FromProto(chassis.box_center()) - center_, .half_size = size / 2};
    model_.box_collides = !chassis.has_collides() || chassis.collides();
    model_.box_friction = chassis.friction();
    return absl::OkStatus();
  }

  absl::StatusOr<int> FindParent(const std::string& name, const std::string& path) const {
    if (name.empty()) return kBase;
    absl::StatusOr<int> link = FindLink(model_, name, path + ".parent");
    return !link.ok() && name == "chassis" ? kBase : link;
  }

  // `at` is in the user's frame.
  JointModel& AddJoint(std::string name, int parent, const Vec3& at, const Vec3& axis) {
    JointModel& joint = model_.joints.emplace_back();
    joint.name = std::move(name);
    joint.parent = parent;
    joint.origin = at - (parent == kBase ? center_ : origins_[parent]);
    joint.axis = axis;
    origins_.push_back(at);
    return joint;
  }

  int LastJoint() const { return static_cast<int>(model_.joints.size()) - 1; }

  absl::Status AddLink(const v1::Link& link, const std::string& path) {
    RODASOLO_ASSIGN_OR_RETURN(const int parent, FindParent(link.parent(), path));
    const bool prismatic = link.joint() == v1::JOINT_KIND_PRISMATIC;
    const Vec3 axis = link.has_axis() ? FromProto(link.axis()) : Vec3::Unit(prismatic ? 2 : 1);
    if (axis.norm() < 1e-9)
      return InvalidField(path + ".axis", " is zero; give the joint's direction");
    const Vec3 position = FromProto(link.position());
    JointModel& joint = AddJoint(link.name(), parent, position, axis.normalized());
    joint.prismatic = prismatic;
    joint.mass = link.mass();
    if (link.has_center_of_mass())
      joint.center_of_mass = FromProto(link.center_of_mass()) - position;
    RODASOLO_ASSIGN_OR_RETURN(joint.inertia, BuildInertia(link.inertia(), 1e-9, path));
    joint.stiffness = link.stiffness();
    joint.damping = link.damping();
    joint.friction = link.friction();
    joint.rest = link.rest();
    if (link.has_lower()) joint.lower = link.lower();
    if (link.has_upper()) joint.upper = link.upper();
    if (joint.lower > joint.upper) {
      return InvalidField(path + ".lower", " is ", joint.lower, "; it must be at most upper, ",
                          joint.upper);
    }
    if (link.has_servo()) {
      const v1::Servo& servo = link.servo();
      const double effort = servo_force_ * (prismatic ? 1 : radius_);
      joint.servo = {servo.has_max_effort() ? servo.max_effort() : effort, servo.max_speed()};
    }
    ++model_.link_count;
    return absl::OkStatus();
  }

  void LimitServoAccelerations(double gravity) {
    const std::vector<double> defaults = DefaultServoAccelerations(model_, gravity);
    for (int j = 0; j < model_.link_count; ++j) {
      std::optional<ServoModel>& servo = model_.joints[j].servo;
      if (!servo) continue;
      const v1::Servo& in = rover_.links(j).servo();
      servo->max_acceleration = in.has_max_acceleration() ? in.max_acceleration() : defaults[j];
      if (in.has_max_acceleration() || model_.joints[j].prismatic) continue;
      // The centripetal acceleration, ω²·r, gets the same limit as the tangential one, α·r.
      servo->max_speed = std::min(servo->max_speed, std::sqrt(defaults[j]));
    }
  }

  // For a sprung mass m, a natural frequency f and a damping ratio ζ:
  //   k = m·(2π·f)²,  c = 2·ζ·sqrt(k·m),  travel = 2·m·g / k (twice the sag on Earth).
  static void SetSpring(const v1::Suspension& in, double sprung_mass, JointModel& strut) {
    const double frequency = in.has_frequency() ? in.frequency() : 1.5;
    const double ratio = in.has_damping_ratio() ? in.damping_ratio() : 0.5;
    strut.prismatic = true;
    strut.stiffness =
        in.has_stiffness() ? in.stiffness() : sprung_mass * Square(2 * kPi * frequency);
    strut.damping =
        in.has_damping() ? in.damping() : 2 * ratio * std::sqrt(strut.stiffness * sprung_mass);
    strut.rest = -in.preload() / strut.stiffness;
    strut.lower = 0;
    strut.upper = in.has_travel() ? in.travel() : 2 * sprung_mass * kEarthGravity / strut.stiffness;
  }

  absl::Status AddWheel(const v1::Wheel& in, double carried_mass, const std::string& path) {
    const Vec3 hub = FromProto(in.position());
    WheelModel wheel{.name = in.name(),
                     .position = hub - center_,
                     .radius = in.radius(),
                     .width = in.width(),
                     .grousers = {static_cast<int>(in.grousers().count()), in.grousers().height()},
                     .carried_mass = carried_mass,
                     .spring = RadialSpringOf(in, carried_mass),
                     .probe = in.probe() == v1::PROBE_RAY      ? ProbeKind::kRay
                              : in.probe() == v1::PROBE_SPHERE ? ProbeKind::kSphere
                                                               : ProbeKind::kCylinder,
                     .min_cos_slope = std::cos(Radians(in.max_slope_deg())),
                     .probe_every = static_cast<int>(in.probe_every())};
    if (wheel.grousers.count == 0) wheel.grousers.height = 0;
    if (in.mesh().has_surface()) {
      RODASOLO_ASSIGN_OR_RETURN(IndexedMesh mesh,
                                MeshFromProto(in.mesh().surface(), path + ".mesh.surface"));
      wheel.mesh = std::make_shared<const IndexedMesh>(std::move(mesh));
    }
    RODASOLO_ASSIGN_OR_RETURN(wheel.carrier, FindParent(in.parent(), path));

    int parent = wheel.carrier;
    if (in.has_suspension()) {
      const double sprung_mass = std::max(carried_mass - in.mass(), 0.01 * carried_mass);
      SetSpring(in.suspension(), sprung_mass, AddJoint(in.name(), parent, hub, Vec3::UnitZ()));
      wheel.strut = parent = LastJoint();
    }
    if (in.has_steering()) {
      const v1::Steering& steering = in.steering();
      const Vec3 pivot = steering.has_pivot() ? FromProto(steering.pivot()) : hub;
      RODASOLO_ASSIGN_OR_RETURN(const Vec3 kingpin, KingpinOf(steering, path));
      JointModel& joint = AddJoint(in.name(), parent, pivot, kingpin);
      joint.upper = Radians(steering.max_angle_deg());
      joint.lower = -joint.upper;
      joint.servo = {steering.has_max_torque() ? steering.max_torque() : servo_force_ * in.radius(),
                     steering.max_speed()};
      wheel.steer = parent = LastJoint();
    }
    RODASOLO_ASSIGN_OR_RETURN(wheel.axle, AxleOf(in, path));
    JointModel& spin = AddJoint(in.name(), parent, hub, wheel.axle);
    // A solid cylinder: I = m·r²/2 about the axle, and I/2 + m·w²/12 across it.
    const double about_axle =
        in.has_spin_inertia() ? in.spin_inertia()
                              : std::max(in.mass(), 0.02 * carried_mass) * Square(in.radius()) / 2;
    const double across = about_axle / 2 + in.mass() * Square(in.width()) / 12;
    spin.mass = in.mass();
    spin.inertia.diagonal() << across, about_axle, across;
    if (wheel.axle != Vec3::UnitY()) {
      const Vec3 heading = wheel.axle.cross(Vec3::UnitZ()).normalized();
      Mat3 axes;
      axes << heading, wheel.axle, heading.cross(wheel.axle);
      spin.frame = Quat(axes);
      spin.inertia =
          across * Mat3::Identity() + (about_axle - across) * wheel.axle * wheel.axle.transpose();
    }
    spin.damping = in.axle_damping();
    spin.friction = in.axle_friction();
    spin.armature = in.rotor_inertia();
    wheel.spin = LastJoint();
    model_.wheels.push_back(std::move(wheel));
    return absl::OkStatus();
  }

  absl::Status AddCoupling(const v1::JointCoupling& in, const std::string& path) {
    RODASOLO_ASSIGN_OR_RETURN(const int joint, FindLink(model_, in.link(), path + ".link"));
    RODASOLO_ASSIGN_OR_RETURN(const int follows, FindLink(model_, in.follows(), path + ".follows"));
    if (joint == follows)
      return InvalidField(path + ".follows", " is the link itself; name another link");
    model_.couplings.push_back({joint, follows, in.ratio(), in.offset()});
    return absl::OkStatus();
  }

  absl::Status AddAntiRollBar(const v1::AntiRollBar& in, const std::string& path) {
    if (in.wheels_size() != 2 || in.wheels(0) == in.wheels(1)) {
      return InvalidField(path + ".wheels", " must name two different wheels");
    }
    std::array<int, 2> struts{};
    for (int i = 0; i < 2; ++i) {
      const std::string item = ItemPath(path, "wheels", i);
      RODASOLO_ASSIGN_OR_RETURN(const int wheel, FindWheel(model_, in.wheels(i), item));
      if (!model_.wheels[wheel].strut) {
        return InvalidField(item, " is \"", in.wheels(i), "\"; give that wheel a suspension");
      }
      struts[i] = *model_.wheels[wheel].strut;
    }
    model_.anti_roll_bars.push_back({struts[0], struts[1], in.stiffness()});
    return absl::OkStatus();
  }

  const v1::Rover& rover_;
  const std::string& path_;
  RoverModel model_;
  Vec3 center_ = Vec3::Zero();  // m; the chassis's centre of mass, in the user's frame.
  std::vector<Vec3> origins_;   // m; of each joint, in the user's frame.
  double servo_force_ = 0;      // N; the default limit of servos: 10 times the weight on Earth.
  double radius_ = 0;           // m; of the largest wheel.
};

}  // namespace

absl::StatusOr<RoverModel> BuildRover(const v1::Rover& rover, double gravity,
                                      const std::string& path) {
  return RoverBuilder(rover, path).Build(std::max(gravity, kMinMotorGravity));
}

}  // namespace rodasolo
