#pragma once

#include "collision/terrain.h"
#include "vehicle/rover.h"

namespace rodasolo {

enum class Placement : uint8_t { kDone, kNoGround, kAcrossAWall };

// Places the rover level with the ground, its centre of mass over `at`, pointing `heading` rad from
// +x toward +y, and its lowest part just touching.
Placement PlaceOnGround(const Terrain& terrain, const Vec2& at, double heading, Rover& rover);

}  // namespace rodasolo
