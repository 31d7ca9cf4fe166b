// Checks the loose bodies that a scenario lists against the terrain's surface.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/resource_limits.h"
#include "collision/terrain.h"

namespace rodasolo {

// Lifts each loose body that is partly sunk until it just touches. One whose centre is under the
// surface is an error. `bodies` are those of `terrain.bodies`, and `surface` has none.
absl::Status LiftOntoSurface(const Terrain& surface, std::span<TerrainBody> bodies,
                             std::vector<std::string>& warnings, const ResourceLimits& limits);

}  // namespace rodasolo
