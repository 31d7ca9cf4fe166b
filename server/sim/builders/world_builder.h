#pragma once

#include <memory>
#include <optional>

#include "io/scenario/scenario.h"
#include "io/terrain_files/map_frame.h"
#include "sim/world.h"

namespace rodasolo {

// The rovers are not placed yet, and there is no soil. A `terrain` replaces the scenario's.
// `frame` is as in BuildTerrain.
absl::StatusOr<std::unique_ptr<World>> BuildWorld(LoadedScenario& loaded,
                                                  const ResourceLimits& limits,
                                                  const Terrain* terrain = nullptr,
                                                  std::optional<MapFrame>* frame = nullptr);

absl::Status PlaceRovers(const LoadedScenario& loaded, const ResourceLimits& limits, World& world);

// Disables collisions between rovers that start inside each other, with a warning. If it `refuses`,
// any other overlap is an error.
absl::Status CheckStarts(LoadedScenario& loaded, bool refuses, World& world);

}  // namespace rodasolo
