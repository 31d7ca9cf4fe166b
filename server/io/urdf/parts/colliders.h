// A URDF's collision shapes as colliders.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "io/urdf/notes.h"
#include "io/urdf/wheels/wheel.h"

namespace rodasolo {

struct UrdfColliders {
  std::vector<v1::Collider> colliders;
  bool lacks_a_mesh = false;  // One could not be read.
};

// Converts the shapes of one rover, and gives each a unique name.
class UrdfColliderReader {
 public:
  UrdfColliderReader(const UrdfWheels& wheels, UrdfMeshes& meshes, ImportNotes& notes);

  // Positions are from the body's joint. A shape that cannot be used is left out with a note.
  // The hulls of a body that `carries_wheels` are kept clear of the ground.
  UrdfColliders Read(const UrdfBody& body, bool carries_wheels);

 private:
  bool IsCaster(const UrdfShape& shape, const Eigen::AlignedBox3d& bounds) const;
  void LevelBallCasters(const Vec3& origin, std::vector<v1::Collider>& colliders);
  void RaiseHull(const UrdfShape& shape, v1::Collider& collider) const;
  std::string TakeName(const std::string& stem);

  const WheelBase base_;
  UrdfMeshes& meshes_;
  ImportNotes& notes_;
  std::set<std::string> names_ = {"chassis"};
  std::set<std::string> unread_;  // The meshes that have a note.
};

}  // namespace rodasolo
