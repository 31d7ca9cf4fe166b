// Renders a shaded relief map of the terrain as a PNG.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "collision/bvh.h"
#include "collision/terrain.h"

namespace rodasolo {

// Draws the surface and the bodies at time 0, with north up and light from the north-west. Higher
// ground is paler, and blue is no ground.
absl::StatusOr<std::string> DrawTerrain(const Terrain& terrain, const Bounds& bounds);

}  // namespace rodasolo
