// Converts a rover's command to its wheels' targets, and the wheels' rotation back to a twist.
#pragma once

#include <optional>
#include <variant>

#include "vehicle/rover.h"

namespace rodasolo {

// The same target for every wheel, adjusted as a turn requires.
struct WheelDrive {
  MotorMode mode = MotorMode::kCoast;
  double value = 0;
  double steer = 0;  // The share of the tightest turn; positive turns left.
};

struct DriveCommand {
  std::variant<WheelDrive, PlanarTwist> drive;
  double brake = 0;  // 0 to 1.
};

// Works out the drive's geometry from the wheels, and its kind if none is given.
DriveModel DescribeDrive(const RoverModel& model, std::optional<DriveKind> kind);

void ApplyDrive(const RoverModel& model, const DriveCommand& command, RoverState& state);

// The twist that best explains the rolling of the wheels, by least squares.
PlanarTwist TwistOfWheels(const Rover& rover);

}  // namespace rodasolo
