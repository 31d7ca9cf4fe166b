#pragma once

#include <memory>

#include "io/scenario/scenario.h"
#include "sim/world.h"

namespace rodasolo {

// The rovers are not placed yet, and there is no soil. A `terrain` replaces the scenario's.
absl::StatusOr<std::unique_ptr<World>> BuildWorld(LoadedScenario& loaded,
                                                  const ResourceLimits& limits,
                                                  const Terrain* terrain = nullptr);

// Puts each rover at its start, and disables collisions between rovers that overlap there.
absl::Status PlaceRovers(LoadedScenario& loaded, const ResourceLimits& limits, World& world);

}  // namespace rodasolo
