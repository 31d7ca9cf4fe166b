// Finds the pose in which a convex solid rests on a terrain's surface.
#pragma once

#include <optional>

#include "collision/terrain.h"

namespace rodasolo {

// m that the solid must rise to just touch the surface; negative if it must sink, which is found
// only within its own radius. `surface` has no bodies.
double RiseToSurface(const Terrain& surface, PosedSolid solid);

// The pose in which a block lies in balance on its -Z face, with its centre above `at`, and its X
// axis above the unit vector `heading`. Absent if any of that face would be over a hole or past the
// edge, or if it would be tilted by more than `max_slope` (a rise over a run).
std::optional<OrientedBox> LayBlock(const Terrain& surface, const Vec3& half_size, const Vec2& at,
                                    const Vec2& heading, double max_slope);

}  // namespace rodasolo
