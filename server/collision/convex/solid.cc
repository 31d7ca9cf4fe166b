#include "collision/convex/solid.h"

#include "collision/convex/solid_manifold.h"
#include "collision/manifold.h"
#include "collision/shapes/solids.h"

namespace rodasolo {
namespace {
void CollideWithSolid(const PosedSolid& obstacle, NarrowPhase& narrow) {
  const Geometry& geometry = obstacle.solid->geometry();
  if (const auto* box = std::get_if<BoxGeometry>(&geometry)) {
    CollideSolidBox({obstacle.center, obstacle.axes, box->half_size}, narrow);
  } else if (const auto* sphere = std::get_if<SphereGeometry>(&geometry)) {
    CollideSphere(obstacle.center, sphere->radius, narrow);
  }
}
}  // namespace

ConvexSolid::ConvexSolid(Geometry geometry)
    : geometry_(std::move(geometry)), radius_(BoundingRadius(geometry_)) {}

void ProbeSolidOnSolid(const PosedSolid& solid, double margin, const PosedSolid& obstacle,
                       GroundList& out) {
  SolidManifold(solid, margin, out,
                [&](NarrowPhase& narrow) { CollideWithSolid(obstacle, narrow); });
}

void ProbeWheelOnSolid(const WheelProbe& probe, const PosedSolid& obstacle, GroundList& out) {
  if (probe.kind != ProbeKind::kRay) {
    WheelManifold(probe, out, [&](NarrowPhase& narrow) { CollideWithSolid(obstacle, narrow); });
  } else if (Ray ray = RayOf(probe); CastOnSolid(obstacle, ray)) {
    AddHit(probe, ray, out);
  }
}

bool CastOnSolid(const PosedSolid& solid, Ray& ray) {
  if (const auto* box = std::get_if<BoxGeometry>(&solid.solid->geometry())) {
    return CastOnBox({solid.center, solid.axes, box->half_size}, ray);
  }
  const Mat3 to_solid = solid.axes.transpose();
  const std::optional<Chord> chord = ChordThrough(
      solid.solid->geometry(), to_solid * (ray.origin - solid.center), to_solid * ray.direction);
  return chord && ray.TryHit(chord->entry, solid.axes * chord->entry_normal, 0);
}

}  // namespace rodasolo
