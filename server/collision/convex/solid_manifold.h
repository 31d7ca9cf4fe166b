#pragma once

#include "collision/convex/solid.h"
#include "collision/manifold.h"

namespace rodasolo {

// Calls collide(narrow_phase) for the solid, and reduces the result.
template <typename Collide>
void SolidManifold(const PosedSolid& solid, double margin, GroundList& out,
                   const Collide& collide) {
  const auto run = [&](const Shape& shape) {
    NarrowPhase narrow(shape, solid.center, margin, out);
    const size_t first = out.size();
    collide(narrow);
    ReduceManifold(first, narrow);
  };
  const Geometry& geometry = solid.solid->geometry();
  if (const auto* box = std::get_if<BoxGeometry>(&geometry)) {
    run(BoxShape(solid.axes, box->half_size));
  } else if (const auto* sphere = std::get_if<SphereGeometry>(&geometry)) {
    run(SphereShape(sphere->radius));
  } else if (const auto* cylinder = std::get_if<CylinderGeometry>(&geometry)) {
    run(CylinderShape(solid.axes.col(2), solid.axes.col(0), cylinder->radius,
                      2 * cylinder->half_length));
  }
}

}  // namespace rodasolo
