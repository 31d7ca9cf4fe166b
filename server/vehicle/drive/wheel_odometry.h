// Converts the rotation of a rover's wheels back to the twist of its chassis.
#pragma once

#include "sensors/odometry.h"
#include "vehicle/rover.h"

namespace rodasolo {

// Chooses the sensed wheels, and their gains. The rest of the drive has been described.
void DescribeOdometry(RoverModel& model);

// The twist that best explains the rolling of the sensed wheels, by least squares.
PlanarTwist TwistOfWheels(const Rover& rover);

}  // namespace rodasolo
