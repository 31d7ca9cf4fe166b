// Which wheels are driven, and the limits of motors and servos.
#pragma once

#include <optional>
#include <set>

#include "io/urdf/notes.h"
#include "io/urdf/wheels/wheel.h"

namespace rodasolo {

struct MotorLimits {
  std::optional<double> effort;  // N·m or N.
  std::optional<double> speed;   // rad/s or m/s.
};

// Each is absent if the file leaves it at 0, or gives a huge number that means "no limit".
MotorLimits LimitsOfMotor(const UrdfJoint& joint);

// Gives each wheel its mass, its motor if it has one, and the losses in its axle. Wheels beyond one
// of the `free_swivels` are undriven.
void SetUrdfMotors(const UrdfBodies& bodies, const std::set<int>& free_swivels,
                   const v1::Rover& changes, UrdfWheels& wheels, ImportNotes& notes);

}  // namespace rodasolo
