// Finds a URDF's wheels, with their steering and struts.
#pragma once

#include <set>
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

// Where the wheels stand. With no wheels, there is no ground.
struct WheelBase {
  // m; a shape that reaches lower than this counts as touching the ground.
  double clear_height() const { return ground + radius / 10; }

  Eigen::AlignedBox3d hubs;    // m.
  double radius = 0;           // m; the largest.
  double ground = -kInfinity;  // m; the lowest point of any wheel.
};

WheelBase MeasureWheelBase(const UrdfWheels& wheels);

// Sorted front to rear, left first. A steering knuckle's mass moves to the carrier in `bodies`,
// and all that hangs below a strut joins the wheel's mass. `changes` is what the scenario will
// apply: it can supply sizes, and decide whether a body is a wheel or a link.
absl::StatusOr<UrdfWheels> FindUrdfWheels(UrdfBodies& bodies, const v1::Rover& changes,
                                          ImportNotes& notes);

// The bodies that are neither the chassis nor part of a wheel, its steering or its strut.
std::set<int> LinkBodies(const UrdfBodies& bodies, const UrdfWheels& wheels);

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
