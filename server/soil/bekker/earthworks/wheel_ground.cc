#include "soil/bekker/earthworks/wheel_ground.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "soil/bekker/earthworks/surface.h"
#include "soil/bekker/steady.h"

namespace rodasolo::bekker {
namespace {

constexpr int kProfileSegments = 16;
constexpr double kMinBlendDepth = 0.02;  // Radii.

}  // namespace

bool PlaceOnEarthworks(const WheelState& wheel, const Surface& terrain,
                       const Earthworks& earthworks, WheelState& reshaped) {
  const Vec2 hub = wheel.position.head<2>();
  const double r = wheel.radius;
  if (!earthworks.IsNear(hub, r + wheel.width / 2)) return false;

  ContactPlane plane;
  if (wheel.ground) {
    plane = ContactPlaneOf(wheel);
  } else {
    const SoilSurface surface{&terrain, earthworks.plane};
    const Vec3 normal = surface.Normal(hub, r / 2);
    const Vec3 point(hub.x(), hub.y(), surface.Height(hub));
    plane = {FrameOf(wheel.Axle(), normal), -GroundOfPlane(wheel, point, normal).gap, Vec3::Zero()};
    if (plane.sinkage + earthworks.highest < -r) return false;
  }
  const auto& [heading, side, normal] = plane.frame;

  // The profile along the heading, averaged across the width. It is measured from the centre of a
  // circle that has the wheel's sinkage in the terrain.
  const double clearance = r - plane.sinkage;
  const Vec3 foot = wheel.position + HubToRim(wheel.Axle(), normal, r) + plane.sinkage * normal;
  const double spread = wheel.width / 3;
  std::array<Vec2, kProfileSegments + 1> profile;
  std::array<double, kProfileSegments + 1> cross_slopes;
  bool is_reshaped = false;
  for (int i = 0; i <= kProfileSegments; ++i) {
    const double along = r * (2.0 * i / kProfileSegments - 1);
    const auto height = [&](double across) {
      const Vec3 point = foot + along * heading + across * side;
      return -earthworks.map.Interpolate(point.head<2>()).depth * normal.z();
    };
    const Vec3 heights(height(-spread), height(0), height(spread));
    is_reshaped |= !heights.isZero(0);
    profile[i] = {along, heights.mean() - clearance};
    cross_slopes[i] = (heights[2] - heights[0]) / (2 * spread);
  }
  if (!is_reshaped) return false;

  // The sinkage is the greatest of any segment. The normal is a blend by the squared depth, as for
  // the terrain's facets, so it turns smoothly at the foot of a heap and the edge of a trench.
  std::array<Vec2, kProfileSegments> nearest;
  double sinkage = -kInfinity;
  for (int i = 0; i < kProfileSegments; ++i) {
    const Vec2 step = profile[i + 1] - profile[i];
    nearest[i] =
        profile[i] + std::clamp(-profile[i].dot(step) / step.squaredNorm(), 0.0, 1.0) * step;
    sinkage = std::max(sinkage, r - nearest[i].norm());
  }
  const double blend_depth = std::max(sinkage, kMinBlendDepth * r);
  Vec3 blended = Vec3::Zero();
  for (int i = 0; i < kProfileSegments; ++i) {
    const double distance = std::max(nearest[i].norm(), 1e-9);
    const double weight = Square(std::max(0.0, r - distance - sinkage + blend_depth));
    const Vec2 out = -nearest[i] / distance;
    const double cross_slope = (cross_slopes[i] + cross_slopes[i + 1]) / 2;
    blended +=
        weight * (out.x() * heading + std::max(out.y(), 0.0) * (normal - cross_slope * side));
  }
  // A wheel that is buried above its hub is taken to be sunk in level ground.
  const double cover = profile[kProfileSegments / 2].y();
  if (cover >= 0) sinkage = r + cover;
  const Vec3 tilted = cover < 0 && blended.norm() > 0 ? Vec3(blended.normalized()) : normal;

  reshaped = wheel;
  reshaped.ClearGround();
  if (sinkage < -r) return true;
  const Vec3 rim = wheel.position + HubToRim(wheel.Axle(), tilted, r);
  reshaped.ground = Ground{.point = rim + sinkage * tilted,
                           .normal = tilted,
                           .gap = -sinkage,
                           .velocity = plane.velocity};
  return true;
}

}  // namespace rodasolo::bekker
