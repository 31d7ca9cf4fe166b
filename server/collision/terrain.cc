#include "collision/terrain.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "boundary/wheel_geometry.h"
#include "collision/body_set.h"
#include "collision/convex/solid_manifold.h"
#include "collision/heightfield/grid_cells.h"
#include "collision/heightfield/heightfield.h"
#include "collision/manifold.h"
#include "collision/shapes/solids.h"

namespace rodasolo {
namespace {

// Clips the ray at the plane, and returns the contact of the rim's middle circle.
std::optional<Ground> CastOnPlane(const GroundPlane& plane, const WheelProbe& probe, Ray& ray) {
  if (plane.normal.z() < probe.min_cos_slope) return std::nullopt;
  const double closing = -plane.normal.dot(probe.down);
  if (closing > 0) ray.end = std::min(ray.end, plane.normal.dot(probe.hub - plane.point) / closing);
  const Vec3 rim = probe.hub + HubToRim(probe.axle, plane.normal, probe.radius);
  const double gap = (rim - plane.point).dot(plane.normal);
  return Ground{.point = rim - gap * plane.normal, .normal = plane.normal, .gap = gap};
}

}  // namespace

Terrain::Terrain(Surface surface, std::vector<TerrainBody> bodies)
    : surface_(std::move(surface)), bodies_(std::make_shared<const BodySet>(std::move(bodies))) {
  if (const auto* grid = std::get_if<std::shared_ptr<const HeightGrid>>(&surface_)) {
    heightfield_ = std::make_shared<const Heightfield>(*grid);
  }
}

const std::vector<TerrainBody>& Terrain::bodies() const { return bodies_->all(); }

std::optional<double> Terrain::HeightAt(const Vec2& point) const {
  if (const auto* plane = std::get_if<GroundPlane>(&surface_)) {
    return plane->point.z() -
           plane->normal.head<2>().dot(point - plane->point.head<2>()) / plane->normal.z();
  }
  return heightfield_ ? GridHeightAt(heightfield_->grid(), point) : std::nullopt;
}

std::optional<double> Terrain::TopAt(const Vec2& point, double time) const {
  constexpr double kMaxHeight = 1e4;  // m; no body is further from the surface, up or down.
  const std::optional<double> surface = HeightAt(point);
  if (bodies().empty()) return surface;
  Ray ray{.origin = {point.x(), point.y(), surface.value_or(0) + kMaxHeight},
          .direction = -Vec3::UnitZ(),
          .end = surface ? kMaxHeight : 2 * kMaxHeight};
  return bodies_->Cast(time, ray) ? ray.origin.z() - ray.end : surface;
}

std::optional<double> Terrain::BottomAt(const Vec2& point, double time) const {
  const double surface =
      heightfield_ ? heightfield_->bottom() : HeightAt(point).value_or(kInfinity);
  const double bottom = std::min(surface, bodies_->BottomAt(time));
  return bottom < kInfinity ? std::optional(bottom) : std::nullopt;
}

void Terrain::ProbeWheel(const WheelProbe& probe, double time, GroundList& out) const {
  if (probe.kind == ProbeKind::kRay) return ProbeRay(probe, time, out);
  WheelManifold(probe, out, [&](NarrowPhase& narrow) {
    if (const auto* plane = std::get_if<GroundPlane>(&surface_)) CollidePlane(*plane, narrow);
    if (heightfield_ != nullptr) heightfield_->Collide(narrow);
    bodies_->Collide(time, narrow);
  });
}

void Terrain::ProbeRay(const WheelProbe& probe, double time, GroundList& out) const {
  Ray ray = RayOf(probe);
  std::optional<Ground> on_plane;
  bool hit = false;
  if (const auto* plane = std::get_if<GroundPlane>(&surface_)) {
    on_plane = CastOnPlane(*plane, probe, ray);
  } else if (heightfield_ != nullptr) {
    hit = CastOnGrid(heightfield_->grid(), ray);
  }
  const std::optional<uint32_t> body = bodies().empty() ? std::nullopt : bodies_->Cast(time, ray);
  if (hit || body) {
    if (AddHit(probe, ray, out) && body)
      bodies_->SetSurface(*body, time, out.back().point, out.back());
  } else if (on_plane && on_plane->gap <= probe.margin) {
    out.push_back(*on_plane);
  }
}

void Terrain::ProbeBox(const OrientedBox& box, double margin, double time, GroundList& out) const {
  const bool clear = heightfield_ != nullptr && heightfield_->IsClearOf(box, margin);
  if (clear && bodies().empty()) return;
  BoxManifold(box, margin, out, [&](NarrowPhase& narrow) {
    if (const auto* plane = std::get_if<GroundPlane>(&surface_)) CollidePlane(*plane, narrow);
    if (heightfield_ != nullptr && !clear) heightfield_->Collide(narrow);
    bodies_->Collide(time, narrow);
  });
}

void Terrain::ProbeSolid(const PosedSolid& solid, double margin, double time,
                         GroundList& out) const {
  const Eigen::AlignedBox3d& bounds = solid.solid->bounds();
  const OrientedBox box{solid.center + solid.axes * bounds.center(), solid.axes,
                        bounds.sizes() / 2};
  const bool clear = heightfield_ != nullptr && heightfield_->IsClearOf(box, margin);
  if (clear && bodies().empty()) return;
  SolidManifold(solid, margin, out, [&](NarrowPhase& narrow) {
    if (const auto* plane = std::get_if<GroundPlane>(&surface_)) CollidePlane(*plane, narrow);
    if (heightfield_ != nullptr && !clear) heightfield_->Collide(narrow);
    bodies_->Collide(time, narrow);
  });
}

std::optional<uint32_t> Terrain::BodyOverlapping(const PosedSolid& solid, double depth,
                                                 double time) const {
  std::optional<uint32_t> surface_id;
  GroundList found;
  VisitShapeOf(solid, [&](const Shape& shape) {
    NarrowPhase narrow(shape, solid.center, 0, found);
    surface_id = bodies_->Overlapping(time, depth, narrow);
  });
  return surface_id;
}

bool Terrain::HasMovingBodyNear(const Vec3& point, double radius, double time) const {
  return bodies_->HasMovingNear(point, radius, time);
}

std::optional<uint32_t> Terrain::SensorAt(const Vec3& point, double time) const {
  return bodies_->SensorAt(point, time);
}

double Terrain::MaxBodySpeed() const { return bodies_->max_speed(); }

std::string Terrain::NameOf(uint32_t surface_id) const {
  if (surface_id == 0) return "terrain";
  const bool named = surface_id <= bodies().size() && !bodies()[surface_id - 1].name.empty();
  return named ? bodies()[surface_id - 1].name : absl::StrCat("bodies[", surface_id - 1, "]");
}

}  // namespace rodasolo
