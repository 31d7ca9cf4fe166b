#include "collision/probe.h"

#include "collision/manifold.h"
#include "collision/shapes/solids.h"

namespace rodasolo {

Ray RayOf(const WheelProbe& probe) {
  // A slanted surface is within the margin further along the ray: six times as far at 80°.
  return {.origin = probe.hub,
          .direction = probe.down,
          .start = -probe.radius,
          .end = probe.radius + 6 * probe.margin + 1e-9,
          .min_cos_slope = probe.min_cos_slope};
}

bool AddHit(const WheelProbe& probe, const Ray& ray, GroundList& out) {
  const double gap = (probe.radius - ray.end) * probe.down.dot(ray.normal);
  if (!(gap <= probe.margin)) return false;
  Ground& ground =
      out.emplace_back(probe.hub + probe.radius * probe.down - gap * ray.normal, ray.normal, gap);
  ground.feature_id = FeatureId(FeatureKind::kFace, ray.feature);
  return true;
}

void ProbeWheelOnBox(const WheelProbe& probe, const OrientedBox& obstacle, GroundList& out) {
  if (probe.kind != ProbeKind::kRay) {
    WheelManifold(probe, out, [&](NarrowPhase& narrow) { CollideSolidBox(obstacle, narrow); });
  } else if (Ray ray = RayOf(probe); CastOnBox(obstacle, ray)) {
    AddHit(probe, ray, out);
  }
}

void ProbeBoxOnBox(const OrientedBox& box, double margin, const OrientedBox& obstacle,
                   GroundList& out) {
  BoxManifold(box, margin, out, [&](NarrowPhase& narrow) { CollideSolidBox(obstacle, narrow); });
}

}  // namespace rodasolo
