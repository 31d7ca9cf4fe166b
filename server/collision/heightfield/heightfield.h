// A grid of heights, made ready for probes whose cost does not depend on its size.
#pragma once

#include <memory>

#include "boundary/surface.h"
#include "collision/heightfield/grid.h"
#include "collision/heightfield/pyramid.h"
#include "collision/search.h"

namespace rodasolo {

class Heightfield {
 public:
  explicit Heightfield(std::shared_ptr<const HeightGrid> grid);

  double bottom() const { return bottom_; }  // m; the height of its lowest node.

  void Probe(Search& search) const;

  // A quick test, which may miss: whether all the ground is beyond reach of the box.
  bool IsClearOf(const OrientedBox& box, double reach) const;

 private:
  // Those of the cells where a contact can be, if their ground is no steeper than the patch.
  CellRange Narrow(const CellRange& cells, const Patch& patch, const Search& search) const;

  // Probes the part of `cells` that lies in one square, nearest quarter first.
  void Descend(int level, int column, int row, const CellRange& cells, Search& search) const;

  std::shared_ptr<const HeightGrid> grid_;
  Pyramid pyramid_;
  double bottom_ = kInfinity;
};

}  // namespace rodasolo
