#include "collision/body_set.h"

#include <algorithm>
#include <utility>

#include "collision/convex/convex_pair.h"
#include "collision/mesh/mesh.h"
#include "collision/shapes/solids.h"

namespace rodasolo {
namespace {

using MeshPointer = std::shared_ptr<const TriangleMesh>;

Vec3 OriginAt(const TerrainBody& body, double time) {
  return body.motion.position + time * body.motion.linear_velocity;
}

Mat3 AxesAt(const TerrainBody& body, double time) {
  const Motion& motion = body.motion;
  const double rate = motion.angular_velocity.norm();
  if (rate == 0) return motion.orientation.toRotationMatrix();
  const Quat turn(Eigen::AngleAxisd(rate * time, motion.angular_velocity / rate));
  return (turn * motion.orientation).toRotationMatrix();
}

Bounds LocalBounds(const TerrainBody& body) {
  if (const auto* mesh = std::get_if<MeshPointer>(&body.shape)) return (*mesh)->bounds();
  if (const auto* box = std::get_if<BoxGeometry>(&body.shape))
    return {-box->half_size, box->half_size};
  if (const auto* cylinder = std::get_if<CylinderGeometry>(&body.shape)) {
    const Vec3 half(cylinder->radius, cylinder->radius, cylinder->half_length);
    return {-half, half};
  }
  const Vec3 half = Vec3::Constant(std::get<SphereGeometry>(body.shape).radius);
  return {-half, half};
}

double RadiusOf(const TerrainBody& body) {
  if (const auto* sphere = std::get_if<SphereGeometry>(&body.shape)) return sphere->radius;
  if (const auto* cylinder = std::get_if<CylinderGeometry>(&body.shape)) {
    return BoundingRadius(*cylinder);
  }
  const Bounds local = LocalBounds(body);
  return local.low.cwiseAbs().cwiseMax(local.high.cwiseAbs()).norm();
}

Bounds WorldBounds(const TerrainBody& body) {
  const Bounds local = LocalBounds(body);
  const Mat3 axes = AxesAt(body, 0);
  const Vec3 middle = body.motion.position + axes * (local.low + local.high) / 2;
  const Vec3 half = axes.cwiseAbs() * (local.high - local.low) / 2;
  return {middle - half, middle + half};
}

bool CastOnBody(const TerrainBody& body, double time, Ray& ray) {
  const Vec3 origin = OriginAt(body, time);
  if (const auto* sphere = std::get_if<SphereGeometry>(&body.shape)) {
    return CastOnSphere(origin, sphere->radius, ray);
  }
  if (const auto* box = std::get_if<BoxGeometry>(&body.shape)) {
    return CastOnBox({origin, AxesAt(body, time), box->half_size}, ray);
  }
  if (const auto* cylinder = std::get_if<CylinderGeometry>(&body.shape)) {
    return CastOnGeometry(*cylinder, origin, AxesAt(body, time), ray);
  }
  return std::get<MeshPointer>(body.shape)->Cast(origin, AxesAt(body, time), ray);
}

bool BodyContains(const TerrainBody& body, double time, const Vec3& point) {
  const Vec3 local = AxesAt(body, time).transpose() * (point - OriginAt(body, time));
  if (LocalBounds(body).OffsetFrom(local) != Vec3::Zero()) return false;
  if (const auto* sphere = std::get_if<SphereGeometry>(&body.shape))
    return local.norm() <= sphere->radius;
  if (const auto* cylinder = std::get_if<CylinderGeometry>(&body.shape)) {
    return local.head<2>().norm() <= cylinder->radius;
  }
  const auto* mesh = std::get_if<MeshPointer>(&body.shape);
  return mesh == nullptr || (*mesh)->Contains(local);
}

}  // namespace

BodySet::BodySet(std::vector<TerrainBody> bodies) : bodies_(std::move(bodies)) {
  std::vector<Bvh::Item> fixed;
  for (uint32_t index = 0; index < bodies_.size(); ++index) {
    const TerrainBody& body = bodies_[index];
    radii_.push_back(RadiusOf(body));
    const double speed =
        body.motion.linear_velocity.norm() + body.motion.angular_velocity.norm() * radii_.back();
    if (body.mass) continue;
    if (body.sensor) {
      sensors_.push_back(index);
    } else if (speed > 0) {
      moving_.push_back(index);
      max_speed_ = std::max(max_speed_, speed);
    } else {
      fixed.push_back({WorldBounds(body), index});
      fixed_bottom_ = std::min(fixed_bottom_, fixed.back().bounds.low.z());
    }
  }
  fixed_ = Bvh(std::move(fixed));
}

double BodySet::BottomAt(double time) const {
  double bottom = fixed_bottom_;
  for (const uint32_t index : moving_) {
    bottom = std::min(bottom, OriginAt(bodies_[index], time).z() - radii_[index]);
  }
  return bottom;
}

template <typename Visit>
void BodySet::ForEachNear(double time, const NarrowPhase& narrow, const Visit& visit) const {
  if (bodies_.empty()) return;
  const Vec3 extent = narrow.shape().HalfExtents() + Vec3::Constant(narrow.margin() + 1e-9);
  const Bounds region{narrow.center() - extent, narrow.center() + extent};
  fixed_.Query(
      narrow.center(),
      [&](const Bounds& bounds) {
        return bounds.Intersects(region) && !narrow.Culls(bounds.OffsetFrom(narrow.center()));
      },
      visit);
  for (const uint32_t index : moving_) {
    const Vec3 apart = region.OffsetFrom(OriginAt(bodies_[index], time));
    if (apart.squaredNorm() <= Square(radii_[index])) visit(index);
  }
}

void BodySet::Collide(double time, NarrowPhase& narrow) const {
  ForEachNear(time, narrow, [&](uint32_t index) { CollideBody(index, time, narrow); });
}

std::optional<uint32_t> BodySet::Overlapping(double time, double depth, NarrowPhase& narrow) const {
  std::optional<uint32_t> surface_id;
  ForEachNear(time, narrow, [&](uint32_t index) {
    if (surface_id && *surface_id <= index) return;
    const TerrainBody& body = bodies_[index];
    narrow.contacts().clear();
    if (const auto* mesh = std::get_if<MeshPointer>(&body.shape)) {
      if (!(*mesh)->Overlaps(OriginAt(body, time), AxesAt(body, time), depth, narrow)) return;
    } else {
      CollideBody(index, time, narrow);
      const auto is_deep = [&](const Ground& at) { return at.gap < -depth; };
      if (std::ranges::none_of(narrow.contacts(), is_deep)) return;
    }
    surface_id = index + 1;
  });
  return surface_id;
}

void BodySet::CollideBody(uint32_t index, double time, NarrowPhase& narrow) const {
  const TerrainBody& body = bodies_[index];
  const Vec3 origin = OriginAt(body, time);
  const size_t first = narrow.contacts().size();
  if (const auto* sphere = std::get_if<SphereGeometry>(&body.shape)) {
    CollideSphere(origin, sphere->radius, narrow);
  } else if (const auto* box = std::get_if<BoxGeometry>(&body.shape)) {
    if (narrow.shape().is_symmetric()) {
      CollideSolidBox({origin, AxesAt(body, time), box->half_size}, narrow);
    } else {
      CollideConvex(Convex::Box(origin, AxesAt(body, time), box->half_size), narrow);
    }
  } else if (const auto* cylinder = std::get_if<CylinderGeometry>(&body.shape)) {
    CollideConvex(
        Convex::Cylinder(origin, AxesAt(body, time), cylinder->radius, cylinder->half_length),
        narrow);
  } else {
    std::get<MeshPointer>(body.shape)->Collide(origin, AxesAt(body, time), narrow);
  }
  for (Ground& ground : std::span(narrow.contacts()).subspan(first)) {
    SetSurface(index + 1, time, ground.point + narrow.center(), ground);
  }
}

std::optional<uint32_t> BodySet::Cast(double time, Ray& ray) const {
  std::optional<uint32_t> surface_id;
  const auto cast = [&](uint32_t index) {
    if (CastOnBody(bodies_[index], time, ray)) surface_id = index + 1;
  };
  // A height scan casts many vertical rays, which need no divisions or branches.
  const bool vertical = ray.direction.head<2>().isZero(0);
  const Vec3 skin(1e-9, 1e-9, kInfinity);
  const Bounds column{ray.origin - skin, ray.origin + skin};
  fixed_.Query(
      ray.origin,
      [&](const Bounds& bounds) {
        return vertical ? bounds.Intersects(column)
                        : bounds.Intersects(ray.origin, ray.direction, ray.start, ray.end);
      },
      cast);
  for (const uint32_t index : moving_) {
    const Vec3 apart = OriginAt(bodies_[index], time) - ray.origin;
    if (apart.cross(ray.direction).squaredNorm() <= Square(radii_[index])) cast(index);
  }
  return surface_id;
}

void BodySet::SetSurface(uint32_t surface_id, double time, const Vec3& point,
                         Ground& ground) const {
  const TerrainBody& body = bodies_[surface_id - 1];
  ground.surface_id = surface_id;
  ground.friction = body.friction;
  ground.velocity = body.motion.linear_velocity +
                    body.motion.angular_velocity.cross(point - OriginAt(body, time));
}

bool BodySet::HasMovingNear(const Vec3& point, double radius, double time) const {
  return std::ranges::any_of(moving_, [&](uint32_t index) {
    return (point - OriginAt(bodies_[index], time)).squaredNorm() <= Square(radius + radii_[index]);
  });
}

std::optional<uint32_t> BodySet::SensorAt(const Vec3& point, double time) const {
  for (const uint32_t index : sensors_) {
    const TerrainBody& body = bodies_[index];
    const bool near = (point - OriginAt(body, time)).squaredNorm() <= Square(radii_[index]);
    if (near && BodyContains(body, time, point)) return index + 1;
  }
  return std::nullopt;
}

}  // namespace rodasolo
