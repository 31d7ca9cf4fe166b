// A URDF's collision shapes as colliders.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "io/meshes/hull_reader.h"
#include "io/urdf/source.h"
#include "io/urdf/wheels.h"

namespace rodasolo {

struct UrdfColliders {
  std::vector<v1::Collider> colliders;
  bool lacks_a_mesh = false;  // One could not be read.
};

// Converts the shapes of one rover, and gives each a unique name.
class UrdfColliderReader {
 public:
  UrdfColliderReader(const UrdfSource& source, const UrdfWheels& wheels, HullReader& hulls,
                     ImportNotes& notes, const ResourceLimits& limits);

  // Positions are from the body's joint. A shape that cannot be used is left out with a note, so
  // only a resource limit or a cancellation is an error.
  absl::StatusOr<UrdfColliders> Read(const UrdfBody& body);

 private:
  absl::StatusOr<v1::Mesh> ReadHull(const UrdfShape& shape);
  void SetCasterFriction(const UrdfShape& shape, v1::Collider& collider);
  std::string TakeName(const std::string& stem);

  const UrdfSource& source_;
  const WheelBase base_;
  HullReader& hulls_;
  ImportNotes& notes_;
  const ResourceLimits& limits_;
  std::set<std::string> names_ = {"chassis"};
  std::set<std::string> unread_;  // The meshes that have a note.
};

}  // namespace rodasolo
