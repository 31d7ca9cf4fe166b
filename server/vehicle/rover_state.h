// Everything about a rover that one step leaves for the next.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "coupling/guards.h"
#include "coupling/residual_monitor.h"
#include "coupling/step_control.h"
#include "coupling/tilt_model.h"
#include "multibody/constraint_builder.h"
#include "multibody/state.h"
#include "sensors/sensors.h"

namespace rodasolo {

enum class MotorMode : uint8_t {
  kCoast,
  kSpeed,          // The value is rad/s.
  kTorque,         // N·m, within the motor's limits.
  kThrottle,       // The share of what the motor can give.
  kFollow,         // The share of the speed of the wheels that lead, on the outside of a turn.
  kOutsideTorque,  // N·m, from a motor that a client owns.
};

struct WheelTarget {
  MotorMode mode = MotorMode::kCoast;
  double value = 0;             // Positive drives forward.
  double brake = 0;             // 0 to 1.
  std::optional<double> steer;  // The share of the tightest turn, if the command gave one.
};

// The result of the last collision detection. Until the next one, it is extrapolated as planes.
struct GroundCache {
  GroundList grounds;
  Vec3 hub = Vec3::Zero();  // m; where the wheel was.
  Vec3 axle = Vec3::UnitY();
  double time = 0;  // s.
  int uses_left = 0;
};

// The exchange with the soil in the last substep.
struct SoilHistory {
  Wrench applied;           // About the hub.
  double drive_torque = 0;  // N·m.
  GuardSet guards;
  bool rigid = false;  // The soil answered with a rigid surface.
  WheelCoupling coupling;
  Vec3 window_residual = Vec3::Zero();  // N·s returned less applied, in the monitor's window.
  RisingSurfaces rising;
};

// Sums over the substeps of the last step.
struct WheelImpulses {
  Wrench applied;     // N·s, and N·m·s about the hub; from all ground.
  Wrench returned;    // The same, as the soil returned it.
  double normal = 0;  // N·s.
  double drive = 0;   // N·m·s, from motor and brake.
  GuardSet guards;
};

// The surface that a wheel's slip is measured against.
struct SupportSurface {
  Vec3 normal = Vec3::UnitZ();
  Vec3 velocity = Vec3::Zero();  // m/s.
  bool on_rim = true;            // The wheel rolls on its rim there, and not on its grousers.
};

struct WheelData {
  WheelTarget target;        // Commands write it.
  GroundCache ground_cache;  // Collision detection writes it.
  SoilHistory soil;          // The coupling writes it.
  WheelImpulses impulses;
  std::optional<SupportSurface> support;  // Absent when no ground is near.
  double load = 0;                        // N; the normal force in the last substep.
  double asked_torque = 0;  // N·m; the last substep's target, if that was a torque or a throttle.
  uint64_t guarded_steps = 0;
  Vec3 returned_impulse = Vec3::Zero();  // N·s that the soil has returned since the start.
  Vec3 applied_impulse = Vec3::Zero();   // N·s of that which were applied.
};

// A collider that is not a wheel.
struct BodyData {
  SoilHistory soil;
  bool touched = false;  // The soil's last answer had a contact for it.
  TiltModel tilt;
};

// The part of the coupling to the soil that all of a rover's wheels share.
struct RoverCoupling {
  // J that the soil may still give back. The first step sets it from the sinkage.
  std::optional<double> energy_credit;
  ResidualMonitor monitor;
  SubstepBudget budget;
  double deepest_cut = 0;  // m; the deepest that the soil has pushed on one of its bodies.
};

// What a collider has touched: a rover, or a surface of the terrain, which may be a loose body.
struct Obstacle {
  bool is_rover = false;
  uint32_t id = 0;
  int collider_id = 0;  // Of the rover.

  bool operator==(const Obstacle&) const = default;
};

// The sum of the contacts between one collider and one obstacle, over the last step.
struct ContactTally {
  int collider_id = 0;
  Obstacle other;
  Vec3 impulse = Vec3::Zero();  // N·s, on the collider.
  Vec3 point = Vec3::Zero();    // m; the mean of the points, weighted by their normal impulses.
  double weight = 0;            // N·s; the sum of those.
  GuardSet guards;
};

// These are reported, and do not affect the motion.
struct RoverStatistics {
  double step_time = 0;                     // s that the wheels' impulses were summed over.
  std::optional<Obstacle> chassis_contact;  // In the last step.
  bool missed = false;                      // The solver missed its tolerance in the last step.
  uint64_t solver_misses = 0;
  double distance = 0;      // m, seen from above.
  double motor_energy = 0;  // J that the motors and servos have supplied.
  std::vector<ContactTally>
      contacts;  // All but those of wheels and belts with the terrain surface.
};

struct RoverState {
  MultibodyState body;
  std::vector<WheelData> wheels;
  RoverCoupling coupling;
  SensorState sensors;
  RoverStatistics stats;
  std::vector<BodyData> bodies;  // Empty until the soil is first asked about one of them.
  // The drive steers the swivels' servos, from a command to turn until one that sets such a joint.
  bool steers_swivels = false;
};

}  // namespace rodasolo
