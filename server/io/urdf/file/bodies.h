// A URDF as a tree of rigid bodies. Everything is in one frame, with every joint at 0.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/math.h"

namespace rodasolo {

struct LumpedMass {
  double mass = 0;              // kg.
  Vec3 center = Vec3::Zero();   // m.
  Mat3 inertia = Mat3::Zero();  // kg·m², about `center`.

  // The parallel-axis theorem: I = I₁ + I₂ + m₁m₂/(m₁ + m₂) (|r|² E − r rᵀ), where r joins the two
  // centres and E is the identity.
  void Add(const LumpedMass& other) {
    inertia += other.inertia;
    if (other.mass == 0) return;
    const double share = other.mass / (mass + other.mass);
    const Vec3 arm = other.center - center;
    inertia += mass * share * (arm.squaredNorm() * Mat3::Identity() - arm * arm.transpose());
    center = mass == 0 ? other.center : Vec3(center + share * arm);
    mass += other.mass;
  }
};

struct UrdfShape {
  enum class Kind : uint8_t { kBox, kCylinder, kSphere, kMesh };

  Kind kind = Kind::kMesh;
  Vec3 center = Vec3::Zero();    // m.
  Mat3 axes = Mat3::Identity();  // A cylinder lies along the third column.
  Vec3 half = Vec3::Zero();      // m along those axes: a cylinder's radius, radius, half length.
  std::string link;              // The URDF link that has it.
  std::string mesh;              // A mesh's file, as the URDF names it.
  Vec3 mesh_scale = Vec3::Ones();
  // False for the visual mesh of a link whose collision shapes describe it. Clients do not upload
  // it.
  bool may_be_read = true;
  bool is_slippery = false;  // Gazebo's elements give it almost no friction.
};

struct UrdfMimic {
  std::string joint;
  double ratio = 1;
  double offset = 0;  // rad or m.
};

struct UrdfJoint {
  bool is_continuous() const { return !is_prismatic && upper == kInfinity; }
  // Such a joint is fixed, unless it is an axle: CAD exporters leave an axle's limits at 0.
  bool is_locked() const { return lower == upper; }
  // Files round 2π down as far as 6.
  bool turns_fully() const { return !is_prismatic && upper - lower > 6; }
  // An effort of 0 beside a velocity of 0 is how CAD exporters write "not set".
  bool is_marked_passive() const { return !is_actuated && effort == 0 && velocity > 0; }
  // Within 5°, in either direction.
  bool IsAlong(const Vec3& direction) const { return std::abs(axis.dot(direction)) > 0.996; }
  // m; from the axis to the point, at right angles.
  Vec3 RadialTo(const Vec3& point) const {
    return point - position - axis * axis.dot(point - position);
  }

  std::string name;
  bool is_prismatic = false;
  Vec3 position = Vec3::Zero();  // m.
  Vec3 axis = Vec3::UnitZ();     // Unit.
  double lower = -kInfinity;     // rad or m.
  double upper = kInfinity;      // rad or m.
  double effort = 0;             // N·m or N; 0 where the file gives none, as are the next three.
  double velocity = 0;           // rad/s or m/s.
  double damping = 0;            // N·m·s/rad or N·s/m.
  double friction = 0;           // N·m or N.
  std::optional<UrdfMimic> mimic;
  bool has_limits = false;  // It has a <limit>.
  bool is_mimicked = false;
  bool is_actuated = false;  // A transmission, a controller or a drive plugin names it.
  bool is_mecanum = false;   // A mecanum drive plugin names it.
};

// Gazebo's friction, where it is much stronger in one direction than across it.
struct UrdfGrip {
  Vec3 direction = Vec3::UnitX();  // Unit.
  bool is_along = true;            // It grips along `direction`, and not across it.
};

struct UrdfBody {
  // Whether the link's or the joint's name contains one of the lower-case words.
  bool NameContains(std::initializer_list<const char*> words) const;

  std::string name;  // Of the link that its joint carries.
  int parent = -1;   // The chassis, at index 0, has none. Parents come first.
  std::vector<int> children;
  UrdfJoint joint;
  LumpedMass mass;
  std::vector<UrdfShape> collisions;
  std::vector<UrdfShape> visuals;
  std::optional<UrdfGrip> grip;
  std::optional<double> roller_angle;  // rad, as in Rollers, if it had rollers on joints.
};

using UrdfBodies = std::vector<UrdfBody>;

// The lower-case words of a name, which are split at punctuation, digits and capitals.
std::vector<std::string> WordsOfName(const std::string& name);

// Whether one of the name's words is among the lower-case `words`.
bool HasWord(const std::string& name, std::initializer_list<std::string_view> words);

// Whether `body` is `ancestor`, or is beyond it in the tree.
bool IsBeyond(const UrdfBodies& bodies, int body, int ancestor);

// Fixes each marked body to its parent. Returns the new index of each old body.
std::vector<int> MergeBodies(const std::vector<bool>& marked, UrdfBodies& bodies);

// Re-expresses the bodies in other axes, which are the rows of `rotation`.
void RotateBodies(const Mat3& rotation, UrdfBodies& bodies);

}  // namespace rodasolo
