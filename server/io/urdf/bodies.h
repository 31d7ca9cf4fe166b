// A URDF as rigid bodies: links on fixed joints are merged, and everything is in the root link's
// frame with every joint at 0.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/math.h"
#include "io/urdf/notes.h"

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
  std::string link;              // The link that has a collision shape.
  std::string mesh;              // A mesh's file, as the URDF names it.
  Vec3 mesh_scale = Vec3::Ones();
};

struct UrdfMimic {
  std::string joint;
  double ratio = 1;
  double offset = 0;  // rad or m.
};

struct UrdfJoint {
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

  bool is_continuous() const { return !is_prismatic && upper == kInfinity; }
  // Within 5°, in either direction, because files round π/2 and wheels have camber.
  bool IsAlong(const Vec3& direction) const { return std::abs(axis.dot(direction)) > 0.996; }
};

struct UrdfBody {
  std::string name;  // Of the link that its joint carries.
  int parent = -1;   // The chassis, at index 0, has none. Parents come first.
  std::vector<int> children;
  UrdfJoint joint;
  LumpedMass mass;
  std::vector<UrdfShape> collisions;
  std::vector<UrdfShape> visuals;

  // Whether the link's or the joint's name contains the lower-case word.
  bool NameContains(const char* word) const;
};

using UrdfBodies = std::vector<UrdfBody>;

absl::StatusOr<UrdfBodies> ReadUrdfBodies(const std::string& bytes, ImportNotes& notes);

}  // namespace rodasolo
