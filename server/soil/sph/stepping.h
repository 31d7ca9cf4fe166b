// How a step is divided, in time and in space. Every back end does it in the same way.
#pragma once

#include <span>

#include "soil/sph/law.h"
#include "soil/sph/medium.h"
#include "soil/sph/tread.h"

namespace rodasolo::hybrid {

// How many substeps `dt` (s) takes, with these wheels moving through the soil.
double SubstepsFor(const Medium& medium, double dt, std::span<const Tread> treads = {});

// `gravity` is in m/s², and `substep` in s.
FlowConstants ConstantsOf(const Medium& medium, const Vec3& gravity, double substep);

// The cells in which neighbours are sought. They run along x, then z, then y, with empty ones all
// round, so a particle's is 1 + its place along each axis.
struct CellGrid {
  // For `count` particles within the box. `spacing` is in m.
  CellGrid(const Eigen::AlignedBox3f& box, int count, float spacing);

  float cells_per_metre;
  Eigen::Array3i last;  // The greatest place along each axis.
  int z_stride;
  int y_stride;
  size_t cells;
};

}  // namespace rodasolo::hybrid
