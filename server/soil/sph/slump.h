// Lets heaps in the height map slide down to the angle of repose.
#pragma once

#include <set>

#include "absl/functional/function_ref.h"
#include "soil/sph/domain.h"

namespace rodasolo::sph {

// Starts from `cells`, and conserves volume. Only soil above the undisturbed terrain moves, and
// none moves into or out of a cell that has particles.
void SlumpHeaps(std::set<Cell> cells, const HeightMap& height_map, const GroundPlane& plane,
                const Continuum& continuum, double gravity,
                absl::FunctionRef<bool(const Cell&)> has_particles);

}  // namespace rodasolo::sph
