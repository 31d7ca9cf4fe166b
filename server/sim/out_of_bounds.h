// Stops a rover that has fallen off the terrain, which would otherwise fall for ever.
#pragma once

#include "sim/world.h"

namespace rodasolo {

// Call it after each step, which ended at `time` (s). Such a rover comes to rest where it is, and
// the world's later steps leave it there.
void StopFallenRovers(World& world, double time);

}  // namespace rodasolo
