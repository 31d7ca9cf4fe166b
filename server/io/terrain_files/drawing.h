// Renders a shaded relief map of the terrain as a PNG.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "collision/bvh.h"
#include "collision/terrain.h"

namespace rodasolo {

// Draws the top of the surface and the bodies at time 0, within the bounds, with north
// up and the light from the north-west. Colour runs from dark at the lowest to pale at the highest,
// and is blue where there is no ground.
absl::StatusOr<std::string> DrawTerrain(const Terrain& terrain, const Bounds& bounds);

}  // namespace rodasolo
