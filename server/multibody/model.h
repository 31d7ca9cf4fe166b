// The constant description of a multibody: a floating base, a tree of joints, and colliders. A
// single rigid body is a multibody with no joints.
//
// The base's frame has its origin at the base's centre of mass. With every joint at 0, each link
// has the base's axes. The DOFs are the base's linear velocity, its angular velocity (both in world
// axes), and then the joints in order. A link has the index of the joint that moves it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "collision/collider.h"
#include "solver/tree_ldlt.h"

namespace rodasolo {

struct ServoModel {
  double max_effort = 0;                // N·m or N.
  double max_speed = 0;                 // rad/s or m/s.
  double max_acceleration = kInfinity;  // rad/s² or m/s².
};

// The first two kinds have faster code.
enum class LinkInertia : uint8_t {
  kNone,
  kAxisymmetric,  // Centred on its origin and symmetric about its joint's axis, like a wheel.
  kGeneral,
};

// A joint and the link that it moves. Positions are rad about the axis, or m along it.
struct JointModel {
  std::string name;
  int parent = kBase;  // Lower than its own index.
  bool prismatic = false;
  Vec3 origin = Vec3::Zero();  // m from the parent's origin.
  Vec3 axis = Vec3::UnitY();   // Unit.

  double mass = 0;                     // kg.
  Vec3 center_of_mass = Vec3::Zero();  // m from the origin.
  Mat3 inertia = Mat3::Zero();         // kg·m², about the centre of mass.
  double armature = 0;                 // kg·m² or kg; inertia that only this joint sees.

  double stiffness = 0;  // N·m/rad or N/m.
  double damping = 0;    // N·m·s/rad or N·s/m.
  double friction = 0;   // N·m or N; dry.
  double rest = 0;       // The position at which the spring is relaxed.
  double lower = -kInfinity;
  double upper = kInfinity;
  std::optional<ServoModel> servo;

  // Turns the link's frame so that its Y is along the axis. Only an axisymmetric link with no
  // children, such as a wheel, may have one.
  std::optional<Quat> frame;
  // m; converts its rate to a typical speed. If 0, CompleteModel chooses it.
  double lever = 0;

  // CompleteModel sets the rest.
  LinkInertia body = LinkInertia::kGeneral;
  int along = -1;             // 0, 1 or 2 if its axis is X, Y or Z.
  bool is_offset = true;      // Its origin may differ from its parent's.
  bool needs_axes = false;    // A child or a collider needs its rotation matrix.
  bool carries_mass = false;  // Its link, or a descendant, has mass.
  double about_axis = 0;      // kg·m², if it is axisymmetric.
  double across_axis = 0;     // kg·m², likewise.
  std::vector<int> chain;     // The joints from the base down to this one.
};

// The constraint  position[joint] = ratio·position[follows] + offset.
struct CouplingModel {
  int joint = 0;
  int follows = 0;
  double ratio = 1;
  double offset = 0;
};

// A spring on the difference between two joints' positions.
struct AntiRollModel {
  int first = 0;
  int second = 0;
  double stiffness = 0;  // N/m.
};

struct MultibodyModel {
  int dofs() const { return kBaseDofs + static_cast<int>(joints.size()); }

  // The slope of a hard constraint whose unit velocity moves the links at `lever` m/s. A sudden
  // change of velocity leaves an error of 10⁻⁵ of itself for one step, and the factorisation keeps
  // ten of its sixteen digits.
  double HardSlope(double lever = 1) const { return 1e5 * mass * lever * lever; }

  // The colliders that are not wheels. The one at index i has the id -1 - i.
  std::span<const Collider> bodies() const { return std::span(colliders).subspan(wheel_count); }
  const Collider& ColliderWithId(int id) const {
    return colliders[id >= 0 ? id : wheel_count - 1 - id];
  }
  bool is_loose() const { return surface_id != 0; }

  double base_mass = 0;              // kg.
  Mat3 base_inertia = Mat3::Zero();  // kg·m².
  std::vector<JointModel> joints;
  int link_count = 0;               // The joints after this many belong to wheels.
  std::vector<Collider> colliders;  // The wheels come first.
  std::vector<CouplingModel> couplings;
  std::vector<AntiRollModel> anti_roll_bars;
  std::optional<double> max_tilt;  // rad from upright.
  double length = 0;               // m; its characteristic size, which covers any wheels.
  uint32_t surface_id = 0;         // Of the terrain body that it is, if it is a loose one.

  // CompleteModel sets the rest.
  double mass = 0;    // kg, in all.
  double radius = 0;  // m; of its bounding sphere about the base, with every joint at 0.
  Sparsity sparsity;  // Of the mass matrix, and of its own constraints.
  int wheel_count = 0;
  std::vector<std::pair<int, int>> self_pairs;  // Indices of its colliders that may meet.
};

// m; no point of a collider is further from the base, however the revolute joints turn.
double ReachOf(const MultibodyModel& model, const Collider& collider);

// `linked_joints` lists the further sets of joints that a single constraint may act on.
void CompleteModel(MultibodyModel& model, std::span<const std::vector<int>> linked_joints = {});

}  // namespace rodasolo
