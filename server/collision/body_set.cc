#include "collision/body_set.h"

#include <algorithm>
#include <cmath>
#include <utility>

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

// In the body's own frame.
Bounds OwnBounds(const TerrainBody& body) {
  if (const auto* mesh = std::get_if<MeshPointer>(&body.shape)) return (*mesh)->bounds();
  if (const auto* box = std::get_if<BoxBody>(&body.shape)) return {-box->half_size, box->half_size};
  const Vec3 half = Vec3::Constant(std::get<SphereBody>(body.shape).radius);
  return {-half, half};
}

double RadiusOf(const TerrainBody& body) {
  if (const auto* ball = std::get_if<SphereBody>(&body.shape)) return ball->radius;
  const Bounds own = OwnBounds(body);
  return own.low.cwiseAbs().cwiseMax(own.high.cwiseAbs()).norm();
}

Bounds WorldBounds(const TerrainBody& body) {
  const Bounds own = OwnBounds(body);
  const Mat3 axes = AxesAt(body, 0);
  const Vec3 middle = body.motion.position + axes * (own.low + own.high) / 2;
  const Vec3 half = axes.cwiseAbs() * (own.high - own.low) / 2;
  return {middle - half, middle + half};
}

bool CastOnBody(const TerrainBody& body, double time, Ray& ray) {
  const Vec3 origin = OriginAt(body, time);
  if (const auto* ball = std::get_if<SphereBody>(&body.shape)) {
    return CastOnBall(origin, ball->radius, ray);
  }
  if (const auto* box = std::get_if<BoxBody>(&body.shape)) {
    return CastOnBox({origin, AxesAt(body, time), box->half_size}, ray);
  }
  return std::get<MeshPointer>(body.shape)->Cast(origin, AxesAt(body, time), ray);
}

bool BodyHolds(const TerrainBody& body, double time, const Vec3& point) {
  const Vec3 own = AxesAt(body, time).transpose() * (point - OriginAt(body, time));
  if (OwnBounds(body).From(own) != Vec3::Zero()) return false;
  if (const auto* ball = std::get_if<SphereBody>(&body.shape)) return own.norm() <= ball->radius;
  const auto* mesh = std::get_if<MeshPointer>(&body.shape);
  return mesh == nullptr || (*mesh)->Holds(own);
}

}  // namespace

BodySet::BodySet(std::vector<TerrainBody> bodies) : bodies_(std::move(bodies)) {
  std::vector<Bvh::Item> fixed;
  for (uint32_t index = 0; index < bodies_.size(); ++index) {
    const TerrainBody& body = bodies_[index];
    radii_.push_back(RadiusOf(body));
    const double speed =
        body.motion.linear_velocity.norm() + body.motion.angular_velocity.norm() * radii_.back();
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

void BodySet::Probe(double time, Search& search) const {
  if (bodies_.empty()) return;
  const Vec3 extent = search.shape().HalfBounds() + Vec3::Constant(search.reach() + 1e-9);
  const Bounds wanted{search.center() - extent, search.center() + extent};
  fixed_.Query(
      search.center(),
      [&](const Bounds& bounds) {
        return bounds.Meets(wanted) && !search.Excludes(bounds.From(search.center()));
      },
      [&](uint32_t index) { ProbeBody(index, time, search); });
  for (const uint32_t index : moving_) {
    const Vec3 apart = wanted.From(OriginAt(bodies_[index], time));
    if (apart.squaredNorm() <= Square(radii_[index])) ProbeBody(index, time, search);
  }
}

void BodySet::ProbeBody(uint32_t index, double time, Search& search) const {
  const TerrainBody& body = bodies_[index];
  const Vec3 origin = OriginAt(body, time);
  const size_t first = search.found().size();
  if (const auto* ball = std::get_if<SphereBody>(&body.shape)) {
    ProbeBall(origin, ball->radius, search);
  } else if (const auto* box = std::get_if<BoxBody>(&body.shape)) {
    ProbeSolidBox({origin, AxesAt(body, time), box->half_size}, search);
  } else {
    std::get<MeshPointer>(body.shape)->Probe(origin, AxesAt(body, time), search);
  }
  for (Ground& ground : std::span(search.found()).subspan(first)) {
    Label(index + 1, time, ground.point + search.center(), ground);
  }
}

std::optional<uint32_t> BodySet::Cast(double time, Ray& ray) const {
  std::optional<uint32_t> surface_id;
  const auto cast = [&](uint32_t index) {
    if (CastOnBody(bodies_[index], time, ray)) surface_id = index + 1;
  };
  // A height scan casts many plumb rays, whose test needs neither divisions nor branches.
  const bool plumb = ray.direction.head<2>().isZero(0);
  const Vec3 skin(1e-9, 1e-9, kInfinity);
  const Bounds column{ray.origin - skin, ray.origin + skin};
  fixed_.Query(
      ray.origin,
      [&](const Bounds& bounds) {
        return plumb ? bounds.Meets(column)
                     : bounds.Meets(ray.origin, ray.direction, ray.start, ray.end);
      },
      cast);
  for (const uint32_t index : moving_) {
    const Vec3 apart = OriginAt(bodies_[index], time) - ray.origin;
    if (apart.cross(ray.direction).squaredNorm() <= Square(radii_[index])) cast(index);
  }
  return surface_id;
}

void BodySet::Label(uint32_t surface_id, double time, const Vec3& point, Ground& ground) const {
  const TerrainBody& body = bodies_[surface_id - 1];
  ground.surface_id = surface_id;
  ground.friction = body.friction;
  ground.velocity = body.motion.linear_velocity +
                    body.motion.angular_velocity.cross(point - OriginAt(body, time));
}

std::optional<uint32_t> BodySet::SensorAt(const Vec3& point, double time) const {
  for (const uint32_t index : sensors_) {
    const TerrainBody& body = bodies_[index];
    const bool near = (point - OriginAt(body, time)).squaredNorm() <= Square(radii_[index]);
    if (near && BodyHolds(body, time, point)) return index + 1;
  }
  return std::nullopt;
}

}  // namespace rodasolo
