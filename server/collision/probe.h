// Collision queries (probes) and their results, in the world frame.
#pragma once

#include <cstdint>
#include <vector>

#include "boundary/wheel_state.h"

namespace rodasolo {

enum class ProbeKind : uint8_t { kCylinder, kSphere, kRay };

// A probe returns a contact point at each local minimum of the gap that is within the speculative
// margin. A Ground's `point` is on the surface, and `point + gap · normal` is on the shape.
//
// - A cylinder that lies along a surface has a contact at each end of the contact line.
// - A sphere has the wheel's radius.
// - A ray runs along `down` through the hub, to the first front face. On a plane terrain its gap is
//   that of the rim's middle circle. Elsewhere it is the distance of hub + radius · down from the
//   hit face's plane, so that it does not jump between triangles; `point` is the projection of
//   that point onto the plane, and not the hit point.
//
// The hub may be below the terrain surface, since a wheel sinks into soil.
struct WheelProbe {
  ProbeKind kind = ProbeKind::kCylinder;
  Vec3 hub = Vec3::Zero();     // m.
  Vec3 axle = Vec3::UnitY();   // Unit.
  Vec3 down = -Vec3::UnitZ();  // Unit, normal to the axle; the strut's direction.
  double radius = 0;           // m.
  double width = 0;            // m.
  double margin = 0;           // m; the speculative margin: the largest gap reported.
  double min_cos_slope = -1;   // A ray or a sphere skips normals whose z is below this.
};

struct OrientedBox {
  Vec3 center = Vec3::Zero();     // m.
  Mat3 axes = Mat3::Identity();   // Its columns are the box's axes.
  Vec3 half_size = Vec3::Zero();  // m.
};

// Probes append to such a list, and allocate nothing once it has grown.
using GroundList = std::vector<Ground>;

// Against one box, such as another rover's chassis. They set `point`, `normal` (out of `obstacle`),
// `gap` and `feature_id`, and leave the rest to the caller.
void ProbeWheelOnBox(const WheelProbe& probe, const OrientedBox& obstacle, GroundList& out);
void ProbeBoxOnBox(const OrientedBox& box, double margin, const OrientedBox& obstacle,
                   GroundList& out);

// A ray, and its first hit so far.
struct Ray {
  // Records a hit at distance `at` (m) with unit normal `outward`, if it is the first so far.
  bool TryHit(double at, const Vec3& outward, uint64_t index) {
    if (at < start || at >= end || outward.z() < min_cos_slope) return false;
    end = at;
    normal = outward;
    feature = index;
    return true;
  }

  Vec3 origin;
  Vec3 direction;    // Unit.
  double start = 0;  // m from the origin.
  double end = 0;    // m from the origin; each hit shortens it.
  double min_cos_slope = -1;
  Vec3 normal = Vec3::Zero();  // At the hit; it faces the ray.
  uint64_t feature = 0;
};

// The suspension ray of a kRay probe.
Ray RayOf(const WheelProbe& probe);

// Appends the contact with the plane that the ray hit. Returns false if it is beyond the margin.
bool AddHit(const WheelProbe& probe, const Ray& ray, GroundList& out);

}  // namespace rodasolo
