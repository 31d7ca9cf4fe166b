// A heightfield with a height pyramid, so that a probe's cost is independent of its size.
#pragma once

#include <memory>

#include "collision/heightfield/height_pyramid.h"
#include "collision/narrow_phase.h"

namespace rodasolo {

class Heightfield {
 public:
  explicit Heightfield(std::shared_ptr<const HeightGrid> grid);

  const HeightGrid& grid() const { return *grid_; }
  double bottom() const { return bottom_; }  // m; the height of its lowest node.

  void Collide(NarrowPhase& narrow) const;

  // A conservative early-out: true only if all the ground is beyond the box's margin.
  bool IsClearOf(const OrientedBox& box, double margin) const;

 private:
  // The cells that can hold a contact, given the tile's bounds on the slope.
  CellRange CullCells(const CellRange& cells, const TileBounds& tile,
                      const NarrowPhase& narrow) const;

  // Collides the part of `cells` that lies in one tile, nearest child first.
  void Traverse(int level, int column, int row, const CellRange& cells, NarrowPhase& narrow) const;

  std::shared_ptr<const HeightGrid> grid_;
  HeightPyramid pyramid_;
  double bottom_ = kInfinity;
};

}  // namespace rodasolo
