// Applies the coupling's step size control to a whole rover.
#pragma once

#include "vehicle/rover.h"

namespace rodasolo {

// s; the longest substep, at most `longest`, that all its wheels on soft soil allow. `step` (s) is
// a whole step, and `gravity` is in m/s².
double LongestSubstep(const Rover& rover, double step, double gravity, double longest);

// Call it before each substep that the rover takes, with that substep's share of a step.
void RecordSubstepStart(double share, Rover& rover);

}  // namespace rodasolo
