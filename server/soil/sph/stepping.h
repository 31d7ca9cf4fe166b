// The substep and the neighbour grid, which all backends share.
#pragma once

#include <span>

#include "soil/sph/boundary/boundary.h"
#include "soil/sph/law.h"

namespace rodasolo::sph {

// The number of substeps for `dt` (s), by the CFL condition on sound and the boundaries' speeds.
double SubstepsFor(const Continuum& continuum, double dt,
                   std::span<const Boundary> boundaries = {});

SolverConstants ConstantsOf(const Continuum& continuum, const Vec3& gravity, double substep);

// The grid for the neighbour search. Cells run along x, then z, then y. It has a border of empty
// cells, so a particle's index along each axis is offset by 1.
struct CellGrid {
  CellGrid(const Eigen::AlignedBox3f& box, int count, float spacing);

  float cells_per_metre;
  Eigen::Array3i last;  // The largest index along each axis, before that offset.
  int z_stride;
  int y_stride;
  size_t cells;
};

}  // namespace rodasolo::sph
