// Converts a rover's command to the targets of its motors and steering servos.
#pragma once

#include <variant>

#include "sensors/odometry.h"
#include "vehicle/rover.h"

namespace rodasolo {

// The same target for every wheel, adjusted as a turn requires.
struct WheelDrive {
  MotorMode mode = MotorMode::kCoast;
  double value = 0;
  double steer = 0;  // The share of the tightest turn; positive turns left.
};

struct DriveCommand {
  // Whether it asks for anything other than straight ahead or back.
  bool Turns() const;

  std::variant<WheelDrive, PlanarTwist> drive;  // The twist is that of the drive's centre.
  double brake = 0;                             // 0 to 1.
};

void ApplyDrive(const RoverModel& model, const DriveCommand& command, RoverState& state);

// rad/s; the mean target of the motor's wheels, or 0 if it is not under speed control.
double TargetSpeedOf(const MotorModel& motor, const RoverState& state);

// Slows all the wheels that are under speed control in proportion, until no motor is past its top
// speed. The rover then keeps to its path.
void ScaleToTopSpeed(const RoverModel& model, RoverState& state);

// A skid turn needs torque at any speed, which a motor lacks near the end of its torque curve. If
// the fastest one has under half its peak there, the slower wheels follow the speed that it
// reaches. Every wheel is under speed control.
void FollowFadingMotors(const RoverModel& model, RoverState& state);

// m/s straight ahead; 0 if no motor drives it that way.
double TopSpeedOf(const RoverModel& model);

// m/s; the rim speed that a skid, tracked or omni drive gives a wheel that guides it.
double UnsteeredRimSpeed(const RoverModel& model, const WheelModel& wheel,
                         const PlanarTwist& twist);

}  // namespace rodasolo
