// What a URDF's elements for ros_control, ros2_control and Gazebo say about its joints and links.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/math.h"

namespace rodasolo {

struct GazeboFriction {
  double along = 1;               // mu1, along `direction`.
  double across = 1;              // mu2.
  std::optional<Vec3> direction;  // fdir1.
  std::string frame;              // The link that it is expressed in; empty for its own shape.
};

struct UrdfExtensions {
  std::set<std::string> actuated;                  // The joints that a controller commands.
  std::set<std::string> mecanum;                   // Those of them that a mecanum drive commands.
  std::map<std::string, GazeboFriction> friction;  // By link.
};

// These elements are only hints, so anything that is malformed is skipped.
UrdfExtensions ReadUrdfExtensions(const std::string& xml);

}  // namespace rodasolo
