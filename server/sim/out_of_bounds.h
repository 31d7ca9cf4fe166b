#pragma once

#include "sim/world.h"

namespace rodasolo {

// Freezes rovers that have fallen off the terrain, after a step that ended at `time` (s).
void StopFallenRovers(World& world, double time);

}  // namespace rodasolo
