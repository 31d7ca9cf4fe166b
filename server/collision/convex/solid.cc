#include "collision/convex/solid.h"

#include <span>
#include <utility>

#include "collision/convex/convex_pair.h"
#include "collision/convex/polyhedron.h"
#include "collision/convex/solid_manifold.h"
#include "collision/manifold.h"
#include "collision/shapes/solids.h"

namespace rodasolo {
namespace {

Convex ConvexOf(const PosedSolid& posed) {
  const ConvexSolid& solid = *posed.solid;
  Convex convex{.center = posed.center, .axes = posed.axes, .radius = solid.radius()};
  if (const auto* box = std::get_if<BoxGeometry>(&solid.geometry())) {
    convex.kind = Convex::Kind::kBox;
    convex.half_size = box->half_size;
  } else if (const auto* cylinder = std::get_if<CylinderGeometry>(&solid.geometry())) {
    convex.kind = Convex::Kind::kCylinder;
    convex.half_size = {cylinder->radius, cylinder->radius, cylinder->half_length};
  } else if (solid.polyhedron() != nullptr) {
    convex.kind = Convex::Kind::kHull;
    convex.hull = solid.polyhedron();
  }
  return convex;
}

// Whether a sphere comes within the solid's bounding sphere and its bounding box.
bool MayReach(const Vec3& center, double radius, const PosedSolid& solid) {
  const Vec3 apart = center - solid.center;
  return apart.squaredNorm() <= Square(radius + solid.solid->radius() + 1e-9) &&
         solid.solid->bounds().squaredExteriorDistance(Vec3(solid.axes.transpose() * apart)) <=
             Square(radius + 1e-9);
}

// A box is the quicker obstacle. Otherwise the smaller solid probes, since a manifold's tolerances
// scale with the probe.
bool IsBetterObstacle(const ConvexSolid& solid, const ConvexSolid& than) {
  const bool is_box = std::holds_alternative<BoxGeometry>(solid.geometry());
  if (is_box != std::holds_alternative<BoxGeometry>(than.geometry())) return is_box;
  return solid.radius() > than.radius();
}

}  // namespace

ConvexSolid::ConvexSolid(Geometry geometry)
    : geometry_(std::move(geometry)), radius_(BoundingRadius(geometry_)) {
  if (const auto* hull = std::get_if<HullGeometry>(&geometry_)) {
    polyhedron_ = std::make_shared<const Polyhedron>(*hull);
  }
  for (int axis = 0; axis < 3; ++axis) {
    bounds_.extend(SupportPoint(geometry_, Vec3::Unit(axis)));
    bounds_.extend(SupportPoint(geometry_, -Vec3::Unit(axis)));
  }
}

void ProbeSolidOnSolid(const PosedSolid& solid, double margin, const PosedSolid& obstacle,
                       GroundList& out) {
  if (!MayReach(solid.center, solid.solid->radius() + margin, obstacle) ||
      !MayReach(obstacle.center, obstacle.solid->radius() + margin, solid)) {
    return;
  }
  const bool swap = IsBetterObstacle(*solid.solid, *obstacle.solid);
  const size_t first = out.size();
  SolidManifold(swap ? obstacle : solid, margin, out, [&](NarrowPhase& narrow) {
    CollideConvex(ConvexOf(swap ? solid : obstacle), narrow);
  });
  if (!swap) return;
  for (Ground& contact : std::span(out).subspan(first)) {
    contact.point += contact.gap * contact.normal;
    contact.normal = -contact.normal;
  }
}

void ProbeWheelOnSolid(const WheelProbe& probe, const PosedSolid& obstacle, GroundList& out) {
  if (probe.kind == ProbeKind::kRay) {
    Ray ray = RayOf(probe);
    if (MayReach(probe.hub, ray.end, obstacle) && CastOnSolid(obstacle, ray)) {
      AddHit(probe, ray, out);
    }
  } else if (MayReach(probe.hub, Vec2(probe.radius, probe.width / 2).norm() + probe.margin,
                      obstacle)) {
    WheelManifold(probe, out,
                  [&](NarrowPhase& narrow) { CollideConvex(ConvexOf(obstacle), narrow); });
  }
}

bool CastOnSolid(const PosedSolid& solid, Ray& ray) {
  if (const auto* box = std::get_if<BoxGeometry>(&solid.solid->geometry())) {
    return CastOnBox({solid.center, solid.axes, box->half_size}, ray);
  }
  return CastOnGeometry(solid.solid->geometry(), solid.center, solid.axes, ray);
}

}  // namespace rodasolo
