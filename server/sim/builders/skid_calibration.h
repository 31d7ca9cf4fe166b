// Measures how a skid-steered rover turns, where its wheel loads cannot be worked out at rest.
#pragma once

#include "vehicle/rover_model.h"

namespace rodasolo {

// In a skid turn, friction shifts the load between the wheels of a rocker, and tyres do not follow
// Coulomb's law. Such a rover is driven through a left and a right turn on firm, level ground, and
// its drive and odometry are corrected by what it does. Any other is left as it is. `gravity` is in
// m/s².
void CalibrateSkidTurn(double gravity, RoverModel& model);

}  // namespace rodasolo
