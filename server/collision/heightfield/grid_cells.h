// A shape, or a ray, against the triangles of a grid.
#pragma once

#include "collision/heightfield/grid.h"
#include "collision/ray.h"
#include "collision/search.h"

namespace rodasolo {

inline constexpr int kMaxCellsInARow = 8;

// Offers the search each cell's two faces, its south, west and diagonal edges, and its south-west
// node; and the grid's north and east borders, where the range ends at them.
void ProbeCells(const HeightGrid& grid, const CellRange& cells, Search& search);

// Whether it moved the ray's end. A ray that starts below the ground finds the surface behind it.
bool CastOnGrid(const HeightGrid& grid, Ray& ray);

}  // namespace rodasolo
