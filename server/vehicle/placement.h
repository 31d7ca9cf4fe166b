#pragma once

#include "collision/terrain.h"
#include "vehicle/rover.h"

namespace rodasolo {

enum class Placement : uint8_t { kDone, kNoGround, kAcrossAWall };

// Places the rover level with the ground, its centre of mass over `at`, pointing `heading` rad from
// +x toward +y, and its lowest part just touching.
Placement PlaceOnGround(const Terrain& terrain, const Vec2& at, double heading, Rover& rover);

// The surface id of a fixed or moving body that the rover is inside at time 0, if any.
std::optional<uint32_t> ObstacleAround(const Terrain& terrain, Rover& rover);

}  // namespace rodasolo
