// Finds a URDF's wheels, with their steering and struts.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "io/urdf/bodies.h"
#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

struct UrdfWheel {
  v1::Wheel wheel;          // Everything except its parent.
  int body = 0;             // The body that spins.
  int carrier = 0;          // The nearest body above it that is not its steering or its strut.
  Vec3 hub = Vec3::Zero();  // m, at rest on Earth.
  double radius = 0;        // m, after the scenario's changes.
};

using UrdfWheels = std::vector<UrdfWheel>;

// Sorted front to rear, left first. A steering knuckle's mass moves to the carrier in `bodies`,
// and all that hangs below a strut joins the wheel's mass. `changes` is what the scenario will
// apply: it can supply sizes, and decide whether a body is a wheel or a link.
absl::StatusOr<UrdfWheels> FindUrdfWheels(UrdfBodies& bodies, const v1::Rover& changes,
                                          ImportNotes& notes);

// A vertical swivel that nothing steers.
bool IsCaster(const UrdfBody& body);

template <typename Parts>
const typename Parts::value_type* FindNamed(const Parts& parts, const std::string& name) {
  for (const auto& part : parts) {
    if (part.name() == name) return &part;
  }
  return nullptr;
}

}  // namespace rodasolo
