// Stops a rover that has fallen off the terrain, which would otherwise fall for ever.
#pragma once

#include "sim/world.h"

namespace rodasolo {

// Call it after each step, which ended at `time` (s). A fallen rover is frozen where it is.
void StopFallenRovers(World& world, double time);

}  // namespace rodasolo
