// What the stages of a step compute about one multibody. None of it is saved.
#pragma once

#include <optional>
#include <vector>

#include "multibody/kinematics.h"

namespace rodasolo {

struct DynamicsSettings {
  // m/s²; gives tolerances and guards a scale even where there is little or no gravity.
  double ScaleGravity() const { return gravity > 0.1 ? gravity : 0.1; }

  double gravity = kEarthGravity;  // m/s², along -Z.
  int max_iterations = 0;          // Updates of the friction bounds in one solve.
  double tolerance = 0;            // The residual force, as a share of the multibody's weight.
};

// One collider of one of the world's multibodies.
struct ColliderRef {
  int multibody = 0;
  const Collider* collider = nullptr;

  bool operator==(const ColliderRef&) const = default;
};

// A contact point between a collider of this multibody and another body.
struct Contact {
  const Collider* collider = nullptr;
  Ground surface;                    // The other body's surface there, with the contact's friction.
  std::optional<ColliderRef> other;  // Absent for the terrain and its fixed bodies.
  bool from_soil = false;            // The soil gave this surface, and not collision detection.
  bool on_rim = false;               // It is the rigid stop behind a contact of a compliant wheel.
};

// A collider in the world frame.
struct PlacedCollider {
  PosedSolid pose;
  double joint_speed = 0;  // m/s; the joints move no point of it faster, a wheel's spin aside.
};

struct MultibodyWorkspace {
  int index = 0;  // Among the world's multibodies.
  Kinematics kinematics;
  std::vector<Contact> contacts;       // Sorted by collider id before the constraints are built.
  Wrench external_wrench;              // On the base, about its centre of mass.
  GroundList narrow_phase;             // Scratch.
  std::vector<PlacedCollider> placed;  // Scratch, by collider.
};

// A multibody whose state is read-only.
struct MultibodyView {
  const Kinematics::Link& link(int index) const { return workspace.kinematics.link(index); }

  Motion MotionOf(int index) const { return workspace.kinematics.MotionOf(index, state); }

  const MultibodyModel& model;
  const MultibodyState& state;
  MultibodyWorkspace& workspace;
};

}  // namespace rodasolo
