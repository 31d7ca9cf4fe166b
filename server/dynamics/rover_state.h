// All that changes about a rover from one step to the next. A snapshot is a copy.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "boundary/wheel_state.h"
#include "collision/probe.h"
#include "coupling/residual_monitor.h"
#include "coupling/rising_ground.h"
#include "coupling/step_control.h"
#include "dynamics/rows.h"

namespace rodasolo {

enum class MotorMode : uint8_t {
  kCoast,
  kSpeed,          // The value is rad/s.
  kTorque,         // N·m, as far as the motor can.
  kThrottle,       // The share of what the motor can give.
  kFollow,         // The share of the speed of the wheels that are under torque or throttle.
  kOutsideTorque,  // N·m, from a motor that a client owns.
};

struct WheelTarget {
  MotorMode mode = MotorMode::kCoast;
  double value = 0;             // Positive drives forward.
  double brake = 0;             // 0 to 1.
  std::optional<double> steer;  // The share of the tightest turn, if the command gave one.
};

// The ground as it was last probed. Until the next probe, it is taken as planes.
struct ProbedGround {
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
struct Footing {
  Vec3 normal = Vec3::UnitZ();
  Vec3 velocity = Vec3::Zero();  // m/s.
  bool on_rim = true;            // The wheel rolls on its rim there, and not on its grousers.
};

struct WheelRecord {
  WheelTarget target;
  ProbedGround probed;
  SoilHistory soil;
  WheelImpulses impulses;
  std::optional<Footing> footing;  // Absent when no ground is near.
  double load = 0;                 // N; the normal force in the last substep.
  // N·m; its target in the last substep, if that was a torque or a throttle.
  double asked_torque = 0;
  uint64_t guarded_steps = 0;
  Vec3 returned_impulse = Vec3::Zero();  // N·s from the soil since the start, as it answered,
  Vec3 applied_impulse = Vec3::Zero();   // and as it was applied.
};

struct RowMemory {
  RowKey key;
  RowMode mode = RowMode::kBounded;
  double impulse = 0;
};

// What a chassis touches: a surface of the terrain, or a rover.
struct Obstacle {
  bool is_rover = false;
  uint32_t id = 0;
};

// Where the wheels' turning alone says that the rover is. Its frame is the rover's at the start.
struct Odometry {
  Vec2 position = Vec2::Zero();  // m.
  double heading = 0;            // rad; positive is to the left, and it is not wrapped.
  double distance = 0;           // m; the length of the path.
};

struct RoverState {
  Motion chassis;
  std::vector<double> positions;      // Of the joints.
  std::vector<double> rates;          // Of the joints.
  std::vector<double> servo_targets;  // Of the joints.
  std::vector<WheelRecord> wheels;
  // The last substep's solution, from which the next one starts.
  std::vector<RowMemory> rows;
  std::vector<double> last_change;  // Of the velocity of each degree of freedom.

  // J that the soil may still give back. Absent until the first step sets it from the sinkage.
  std::optional<double> energy_credit;
  double step_time = 0;                     // s that the wheels' impulses were summed over.
  std::optional<Obstacle> chassis_contact;  // In the last step.
  bool missed = false;                      // The solver missed its tolerance in the last step.
  uint64_t solver_misses = 0;
  ResidualMonitor coupling;
  SubstepBudget budget;
  double distance = 0;  // m, seen from above.

  // m/s², less gravity's, in the chassis's frame: the mean over the last step, if there was one.
  std::optional<Vec3> felt_acceleration;
  Odometry odometry;
  double motor_energy = 0;     // J that its motors and servos have put in.
  bool out_of_bounds = false;  // It has fallen off the terrain, and no step moves it.
};

}  // namespace rodasolo
