// The narrow phase and the manifold of a posed solid.
#pragma once

#include "collision/convex/solid.h"
#include "collision/manifold.h"

namespace rodasolo {

// Calls visit(shape) with the narrow phase's form of the solid.
template <typename Visit>
void VisitShapeOf(const PosedSolid& solid, const Visit& visit) {
  const Geometry& geometry = solid.solid->geometry();
  if (const auto* box = std::get_if<BoxGeometry>(&geometry)) {
    visit(BoxShape(solid.axes, box->half_size));
  } else if (const auto* sphere = std::get_if<SphereGeometry>(&geometry)) {
    visit(SphereShape(sphere->radius));
  } else if (const auto* cylinder = std::get_if<CylinderGeometry>(&geometry)) {
    visit(CylinderShape(solid.axes.col(2), solid.axes.col(0), cylinder->radius,
                        2 * cylinder->half_length));
  } else {
    visit(HullShape(solid.axes, *solid.solid->polyhedron()));
  }
}

// Calls collide(narrow_phase) for the solid, and reduces the result.
template <typename Collide>
void SolidManifold(const PosedSolid& solid, double margin, GroundList& out,
                   const Collide& collide) {
  VisitShapeOf(solid, [&](const Shape& shape) {
    NarrowPhase narrow(shape, solid.center, margin, out);
    narrow.set_solid();
    const size_t first = out.size();
    collide(narrow);
    ReduceManifold(first, narrow);
  });
}

}  // namespace rodasolo
