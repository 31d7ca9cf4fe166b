// The marks that a body leaves in the ground: the soil that it cuts, and its imprint.
#pragma once

#include <span>

#include "soil/bekker/bodies/placed_body.h"

namespace rodasolo::bekker {

// A body that is wider than this many cells leaves no mark, which bounds the cost of a step.
inline constexpr double kMaxMarkCells = 512;

// Moves the soil that the body's walls swept in the last step to just ahead of them. The layer that
// the body presses under itself stays.
void CutSoil(const PlacedBody& body, const BodyFootprint& state, Earthworks& earthworks,
             RutMap& ruts);

// Deepens the link's imprint to the body's underside. `kept` is the share of a depth that does not
// rebound.
void PressImprint(const Geometry& geometry, const BodyFootprint& state, const SoilSurface& surface,
                  double kept, LinkMemory& link);

// Writes to the rut map the cells of the imprint that none of these footprints covers.
void ReleaseImprint(std::span<const BodyFootprint* const> footprints, LinkMemory& link,
                    RutMap& ruts);

}  // namespace rodasolo::bekker
