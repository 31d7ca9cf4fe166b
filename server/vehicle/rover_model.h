// The constant description of a rover: a multibody with wheels and a drivetrain. A lander has no
// wheels, and a loose body has no joints either.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/math.h"
#include "boundary/wheel_state.h"
#include "multibody/model.h"
#include "sensors/height_scan.h"

namespace rodasolo {

// A piecewise linear function through points in ascending order of x. It is constant beyond them.
using Curve = std::vector<Vec2>;

inline double ValueAt(const Curve& curve, double x) {
  if (x <= curve.front().x()) return curve.front().y();
  for (size_t i = 1; i < curve.size(); ++i) {
    const Vec2& from = curve[i - 1];
    const Vec2& to = curve[i];
    if (x < to.x()) return from.y() + (to.y() - from.y()) * (x - from.x()) / (to.x() - from.x());
  }
  return curve.back().y();
}

// Slip curves, which scale the friction coefficient of a surface.
struct TyreModel {
  Curve along;   // Against slip.
  Curve across;  // Against the slip angle, in rad.
};

// Free rollers on a wheel's rim.
struct RollerModel {
  Vec2 axis = Vec2::UnitX();  // Unit; that of the lowest one, along the heading and to the left.
  double resistance = 0;      // The force across that axis, over the load.
};

// What sets the direction in which a wheel rolls.
enum class WheelRole : uint8_t {
  kFixed,    // Its axle is fixed to the chassis, apart from any suspension.
  kSteered,  // Its own steering turns it.
  kCarried,  // It is on a link that a servo steers, as on an articulated frame or a turntable.
  kFollows,  // It is a caster, a trailer's wheel or an undriven omni wheel, and takes no side
             // force.
};

// A wheel or a swivel as seen from above, in the chassis's frame and with every joint at 0.
struct PlanView {
  Vec2 pivot = Vec2::Zero();     // m; where its steering axis, if any, meets the ground.
  Vec2 trail = Vec2::Zero();     // m from there to where its wheels touch the ground.
  Vec2 heading = Vec2::UnitX();  // Unit; the direction in which they roll.
};

struct WheelModel {
  // The sign of a spin that drives the rover ahead. It is -1 if the axle points to the right.
  double ForwardSign() const { return axle.y() < 0 ? -1 : 1; }

  std::string name;
  int carrier = kBase;           // The link that it is mounted on.
  std::optional<int> strut;      // The suspension's joint, whose position is the compression.
  std::optional<int> steer;      // The steering joint.
  int spin = 0;                  // The joint whose link is the wheel, with its origin at the hub.
  Vec3 position = Vec3::Zero();  // m; the hub in the chassis's frame, with every joint at 0.

  Vec3 axle = Vec3::UnitY();  // Unit; in that frame too, toward the wheel's left.
  PlanView plan;
  WheelRole role = WheelRole::kFixed;
  std::optional<int> swivel;  // In DriveModel::swivels, the nearest one that carries it.

  double radius = 0;  // m, of the rim.
  double width = 0;   // m.
  Grousers grousers;
  double carried_mass = 0;        // kg; its share of the rover, at rest on level ground.
  double brake_torque = 0;        // N·m.
  double rolling_resistance = 0;  // On rigid ground; a share of the load.
  std::optional<RollerModel> rollers;
  std::optional<TyreModel> tyre;
  std::optional<RadialSpring> spring;  // Absent if it is rigid.

  ProbeKind probe = ProbeKind::kCylinder;
  double min_cos_slope = -1;
  int probe_every = 1;  // Substeps between collision detections.

  std::optional<int> span;                  // Among the bodies, a span of the belt that it runs in.
  std::shared_ptr<const IndexedMesh> mesh;  // Its real surface, if that is known.
};

// Drives the mean speed of its wheels with equal torque on each, as an open differential does.
struct MotorModel {
  std::vector<int> wheels;  // In ascending order.
  double max_torque = 0;    // N·m, on all of them together.
  double max_speed = 0;     // rad/s.
  Curve curve;              // The share of max_torque against speed; it may be empty.
  Curve envelope;           // The lowest non-increasing curve that is nowhere below `curve`.
  double lock_torque = 0;   // N·m that a clutch passes between neighbouring wheels.

  double TorquePerWheel() const { return max_torque / static_cast<double>(wheels.size()); }
};

enum class DriveKind : uint8_t { kSkid, kAckermann, kCorners, kTracks, kOmni };

// How a servo moves a joint, directly or through couplings:  joint = ratio·servo + offset.
struct Gearing {
  int servo = 0;  // The joint that has it.
  double ratio = 1;
  double offset = 0;  // rad.
};

// A link with an upright revolute joint that carries wheels: a caster's fork, a hitch or a steered
// axle.
struct Swivel : PlanView {
  int joint = 0;
  std::optional<int> parent;        // The nearest swivel above it.
  std::optional<Gearing> steering;  // Absent if it turns freely.
  // The servo's target is the sum of  weight·(position - offset)  over the swivels that it steers.
  double weight = 0;
};

struct DriveModel {
  DriveKind kind = DriveKind::kSkid;
  Vec2 center = Vec2::Zero();      // m; the centre of a turn lies on the line through it along Y.
  double max_curvature = 0;        // 1/m, of a steered turn.
  std::vector<Swivel> swivels;     // Parents come first.
  std::vector<int> sensed_wheels;  // Those that odometry reads.
  double skid_factor = 1;          // The effective track width in a skid turn, over the real one.
  // m; the y at which a rim keeps the commanded speed in a skid turn. It differs from the centre's
  // if one side carries more.
  double skid_neutral = 0;
  double skid_drift = 0;  // m that it gains ahead for each radian of a skid turn, either way.
  // For each sensed wheel, the twist (m/s, m/s, rad/s) of the centre of mass for a spin of 1 rad/s.
  // It is empty if the rover steers, since the gains then depend on the steering angles.
  std::vector<Vec3> odometry_gains;

  bool Steers() const { return kind == DriveKind::kAckermann || kind == DriveKind::kCorners; }
  bool Skids() const { return kind == DriveKind::kSkid || kind == DriveKind::kTracks; }
};

// The wheels that one belt runs around, from front to rear.
struct BeltModel {
  std::vector<int> wheels;
  double width = 0;  // m.
};

// What a soil is told of a collider that is not a wheel, beyond its shape.
struct BodyModel {
  double carried_mass = 0;  // kg.
  int group = 0;            // Equal for the colliders of one link, or of one belt.
  Grousers grousers;
};

struct RoverModel : MultibodyModel {
  OrientedBox box;  // The chassis's shape, in its own frame.
  bool box_collides = true;
  double box_friction = 0;
  std::vector<WheelModel> wheels;
  std::vector<MotorModel> motors;
  std::vector<std::pair<int, int>> tracks;  // Wheels whose rims move together.
  std::vector<BeltModel> belts;
  std::vector<BodyModel> body_models;  // In the order of bodies().
  DriveModel drive;
  ScanModel scan;
  bool has_tyres = false;     // A wheel is compliant.
  bool has_grousers = false;  // A wheel has grousers.

  Vec3 shape_origin = Vec3::Zero();  // m from a loose body's centre of mass, in its own frame.
};

// Whether it has colliders beyond its wheels, its belts and its chassis's box.
bool HasTools(const RoverModel& model);

// Whether a collider of the chassis is slippery and as low as a wheel, and so is meant to carry it.
bool IsBallCaster(const RoverModel& model, const Collider& collider);

// A belt's cleats.
struct BeltCleats {
  double height = 0;  // m.
  double pitch = 1;   // m between them.
};

// Lists the colliders, and completes the multibody. Wheel i has collider i. Then come the chassis's
// box, the colliders that the model already has, and the spans of any belts.
void CompleteRoverModel(RoverModel& model, const BeltCleats& cleats = {});

}  // namespace rodasolo
