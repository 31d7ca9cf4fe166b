// What `rodasolo rover` reports of a rover, for the text, the JSON and the drawing alike.
//
// Positions are in the chassis frame of the user's file, with the chassis level and the joints as a
// run starts: at 0 if their limits allow, and with the struts extended.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rodasolo/v1/rover.pb.h"
#include "vehicle/rover.h"

namespace rodasolo::inspection {

struct Solid {
  // m; its furthest point along a direction.
  Vec3 Furthest(const Vec3& direction) const {
    return center + axes * SupportPoint(geometry, axes.transpose() * direction);
  }

  Geometry geometry;
  Vec3 center = Vec3::Zero();    // m.
  Mat3 axes = Mat3::Identity();  // Its columns are the shape's axes.
};

struct JointDescription {
  JointModel model;
  Vec3 position = Vec3::Zero();  // m.
  Vec3 axis = Vec3::UnitZ();     // Unit.
};

// The part that a link, a wheel or a collider is mounted on.
struct Mount {
  std::string name = "chassis";
  std::optional<Vec3> joint;  // m; absent for the chassis.
};

struct MotorRating {
  double torque = 0;  // N·m, on one wheel.
  double speed = 0;   // rad/s.
};

struct WheelDescription {
  Vec3 axle() const { return solid.axes.col(2); }
  Vec3 heading() const { return solid.axes.col(0); }

  WheelModel model;
  Mount parent;
  Solid solid;                       // It is centred on the hub.
  std::string role;                  // "fixed", "steered", "carried" or "follows".
  double height = 0;                 // m from the ground to its lowest point.
  bool touches = false;              // That height is negligible.
  std::optional<MotorRating> motor;  // Absent if it is passive.
  std::optional<JointDescription> steering;
  std::optional<JointDescription> strut;
  std::optional<double> roller_angle;  // rad from its heading toward its left.
};

struct LinkCoupling {
  std::string follows;
  double ratio = 1;
};

struct LinkDescription {
  JointDescription joint;
  Mount parent;
  std::string kind;      // "free", "sprung", "servo", "coupled" or "locked".
  bool swivels = false;  // It is upright and carries wheels, like a caster's fork or a hitch.
  std::optional<LinkCoupling> coupling;
};

struct ColliderDescription {
  // The rover stands on it. A belt does not count, since it touches wherever its wheels do.
  bool is_foot() const { return touches && shape != "belt"; }

  std::string name;
  Mount parent;
  Solid solid;
  std::string shape;               // "box", "sphere", "cylinder", "hull" or "belt".
  std::optional<double> friction;  // Absent if the ground alone decides it.
  double height = 0;               // m from the ground to its lowest point.
  bool touches = false;            // That height is negligible, or negative.
};

struct RoverDescription {
  double mass() const { return chassis_mass + link_mass + wheel_mass; }

  std::vector<std::string> names;      // Of all the rovers that are alike.
  double chassis_mass = 0;             // kg.
  double link_mass = 0;                // kg.
  double wheel_mass = 0;               // kg.
  Vec3 center_of_mass = Vec3::Zero();  // m, of the whole rover.
  double ground = 0;             // m; the z under its lowest wheel, or else its lowest collider.
  Eigen::AlignedBox3d bounds;    // m.
  double wheelbase = 0;          // m between the outermost hubs, without the wheels that follow.
  double track = 0;              // m; likewise.
  std::optional<size_t> lowest;  // Among the colliders, the one that limits the ground clearance.

  std::string drive;                  // A value of the key `drive`; empty if it has no wheels.
  double top_speed = 0;               // m/s, straight ahead.
  std::optional<double> turn_radius;  // m; 0 if it turns in place, and absent if it cannot turn.
  bool has_default_torque = false;    // Some motor has no `max_torque` or `torque_curve`.
  bool has_default_speed = false;     // Likewise for `max_speed`.

  std::vector<WheelDescription> wheels;
  std::vector<LinkDescription> links;
  std::vector<ColliderDescription> colliders;
  std::optional<Solid> outline;  // The chassis's box, if the chassis has no collider to show it.
};

struct Inspection {
  std::vector<RoverDescription> rovers;
  std::vector<std::string> warnings;
};

// The rover has just been built. `keys` are those of the completed scenario.
RoverDescription Describe(Rover rover, const v1::Rover& keys);

}  // namespace rodasolo::inspection
