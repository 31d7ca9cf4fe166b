// Loose soil slides to its angle of repose, by a cellular automaton. Where the slope between two
// neighbouring cells is steeper than tan φ, half of the excess moves down. The terrain's own slope
// counts, but only loose soil moves, and it does not pass through bodies.
#pragma once

#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "soil/bekker/earthworks/posed_shape.h"
#include "soil/bekker/earthworks/surface.h"

namespace rodasolo::bekker {

struct SlumpObstacle {
  PosedShape shape;
  Eigen::AlignedBox3d bounds;
};

// What the slump asks about a region of the ground.
struct SlumpSite {
  absl::FunctionRef<double(const Vec2&)> tan_friction;
  absl::FunctionRef<std::span<const SlumpObstacle>(const Eigen::AlignedBox2d&)> obstacles;
};

// Advances the unstable tiles by `earthworks.dt`. The work in one call is bounded.
void Slump(const Surface& terrain, const SlumpSite& site, Earthworks& earthworks, RutMap& ruts);

}  // namespace rodasolo::bekker
