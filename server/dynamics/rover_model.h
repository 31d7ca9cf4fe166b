// What never changes about a rover: a floating chassis and a tree of joints.
//
// The chassis's frame has its origin at its centre of mass. With every joint at 0, each link's axes
// are the chassis's. The degrees of freedom are the chassis's linear velocity, its angular velocity
// (both in world axes), and then the joints in order.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "boundary/wheel_state.h"
#include "collision/probe.h"
#include "dynamics/curve.h"
#include "dynamics/sparse_matrix.h"

namespace rodasolo {

inline constexpr int kChassis = -1;  // In place of a joint's or a wheel's index.
inline constexpr int kChassisDofs = kHeadDofs;

struct ServoModel {
  double max_effort = 0;                // N·m or N.
  double max_speed = 0;                 // rad/s or m/s.
  double max_acceleration = kInfinity;  // rad/s² or m/s².
};

// What a link's mass is like. The first two kinds are quicker to move.
enum class LinkBody : uint8_t {
  kNone,
  kRound,  // Centred on its origin, and the same at any angle about its axis, as a wheel is.
  kAny,
};

// A joint and the link that it moves. Positions are rad about the axis, or m along it.
struct JointModel {
  std::string name;
  int parent = kChassis;  // Lower than its own index.
  bool prismatic = false;
  Vec3 origin = Vec3::Zero();  // m from the parent's origin.
  Vec3 axis = Vec3::UnitY();   // Unit.

  double mass = 0;                     // kg.
  Vec3 center_of_mass = Vec3::Zero();  // m from the origin.
  Mat3 inertia = Mat3::Zero();         // kg·m², about the centre of mass.
  double armature = 0;                 // kg·m² or kg, on the joint's own rate alone; above 0.

  double stiffness = 0;  // N·m/rad or N/m.
  double damping = 0;    // N·m·s/rad or N·s/m.
  double rest = 0;       // Where the spring is slack.
  double lower = -kInfinity;
  double upper = kInfinity;
  std::optional<ServoModel> servo;

  // CompleteModel sets the rest.
  LinkBody body = LinkBody::kAny;
  int along = -1;              // 0 to 2, if its axis is X, Y or Z.
  bool is_offset = true;       // Its origin may be away from its parent's.
  bool carries_links = false;  // It is some joint's parent.
  bool carries_mass = false;   // Its link has mass, or one below it has.
  double about_axis = 0;       // kg·m², if it is round.
  double across_axis = 0;      // The same.
  double lever = 1;            // m; turns its rate into a typical speed. 1 if prismatic.
  std::vector<int> chain;      // The joints from the chassis down to this one.
};

// Multipliers of a surface's friction.
struct TyreModel {
  Curve along;   // Against slip.
  Curve across;  // Against the slip angle, in rad.
};

struct WheelModel {
  std::string name;
  int carrier = kChassis;        // The link that it is mounted on.
  std::optional<int> strut;      // Joints. A strut's position is its compression.
  std::optional<int> steer;      //
  int spin = 0;                  // Its link is the wheel, with its origin at the hub.
  Vec3 position = Vec3::Zero();  // m; the hub in the chassis's frame, with every joint at 0.

  double radius = 0;  // m, of the rim.
  double width = 0;   // m.
  Grousers grousers;
  double carried_mass = 0;  // kg; its share of the rover, at rest on level ground.
  double brake_torque = 0;  // N·m.
  std::optional<TyreModel> tyre;

  ProbeKind probe = ProbeKind::kCylinder;
  double min_cos_slope = -1;
  int probe_every = 1;
};

// Drives the mean speed of its wheels, with equal torque on each: several make a differential.
struct MotorModel {
  std::vector<int> wheels;  // Rising.
  double max_torque = 0;    // N·m, on all of them together.
  double max_speed = 0;     // rad/s.
  Curve curve;              // The share of max_torque against speed; it may be empty.
  Curve envelope;           // The least curve over that one that never rises.
  double lock_torque = 0;   // N·m that a clutch passes between neighbouring wheels.

  double TorquePerWheel() const { return max_torque / static_cast<double>(wheels.size()); }
};

// Holds  position[joint] = ratio·position[follows] + offset.
struct CouplingModel {
  int joint = 0;
  int follows = 0;
  double ratio = 1;
  double offset = 0;
};

struct AntiRollModel {
  int first = 0;         // Struts.
  int second = 0;        //
  double stiffness = 0;  // N/m of their difference.
};

enum class DriveKind : uint8_t { kSkid, kAckermann, kCorners, kTracks };

struct DriveModel {
  DriveKind kind = DriveKind::kSkid;
  Vec2 center = Vec2::Zero();  // m; turns are about a point on the line through it, along Y.
  double max_curvature = 0;    // 1/m, of a steered turn.
  double skid_factor = 1;      // How much wider than its track a skid turn makes it seem.

  bool Skids() const { return kind == DriveKind::kSkid || kind == DriveKind::kTracks; }
};

// The points of a height scan. Without one, there are none.
struct ScanModel {
  int columns = 0;     // Along the heading.
  int rows = 0;        // Across it.
  double spacing = 0;  // m.

  int size() const { return columns * rows; }
};

struct RoverModel {
  std::string name;
  double chassis_mass = 0;              // kg.
  Mat3 chassis_inertia = Mat3::Zero();  // kg·m².
  OrientedBox box;                      // In the chassis's frame.
  bool box_collides = true;
  double box_friction = 0;

  std::vector<JointModel> joints;  // The first `link_count` are the user's links.
  int link_count = 0;
  std::vector<WheelModel> wheels;
  std::vector<MotorModel> motors;
  std::vector<CouplingModel> couplings;
  std::vector<std::pair<int, int>> tracks;  // Wheels whose rims move together.
  std::vector<AntiRollModel> anti_roll_bars;
  DriveModel drive;
  std::optional<double> max_tilt;  // rad.
  ScanModel scan;

  double mass = 0;    // kg, of all of it.
  double length = 0;  // m; the furthest that a wheel's rim is from the centre of mass.
  double radius = 0;  // m; the same for its rims and its box.
  Sparsity sparsity;  // Of its mass matrix and of all the rows that touch it alone.

  int dofs() const { return kChassisDofs + static_cast<int>(joints.size()); }
};

// Sets `mass`, `length`, `radius`, `sparsity`, each joint's last fields, and a least armature.
void CompleteModel(RoverModel& model);

}  // namespace rodasolo
