// A shape or a ray against a grid's triangles.
#pragma once

#include "collision/heightfield/grid.h"
#include "collision/narrow_phase.h"

namespace rodasolo {

inline constexpr int kMaxCellsPerRow = 8;

// Tests each cell's two faces, its south, west and diagonal edges, and its south-west node; and the
// grid's north and east borders, where the range ends at them.
void CollideCells(const HeightGrid& grid, const CellRange& cells, NarrowPhase& narrow);

// Returns whether it hit. A ray that starts below the ground hits the surface behind its start.
bool CastOnGrid(const HeightGrid& grid, Ray& ray);

}  // namespace rodasolo
