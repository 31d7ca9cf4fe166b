// What is asked of the ground, and what comes back. World frame.
#pragma once

#include <cstdint>
#include <vector>

#include "boundary/wheel_state.h"

namespace rodasolo {

enum class ProbeKind : uint8_t { kCylinder, kSphere, kRay };

// A probe finds each place where the shape is locally nearest to a surface, with a gap of at most
// `reach`. A Ground's `point` is on the surface, and `point + gap · normal` is on the shape.
//
// - A cylinder that lies along a surface meets it at both ends of the line of contact.
// - A sphere has the wheel's radius.
// - A ray runs along `down` through the hub, and finds the first surface that faces it. Its shape
//   is the rim's middle circle on a plane surface; elsewhere it is the foot, one radius from the
//   hub along `down`, so that its gap does not jump between triangles. Its `point` is on the plane
//   of the face that it hit, square under the foot: across a gap, that is not where it hit.
//
// The hub may be as deep as the terrain surface, or below it: a wheel sinks into soil.
struct WheelProbe {
  ProbeKind kind = ProbeKind::kCylinder;
  Vec3 hub = Vec3::Zero();     // m.
  Vec3 axle = Vec3::UnitY();   // Unit.
  Vec3 down = -Vec3::UnitZ();  // Unit, square to the axle; the way that the strut extends.
  double radius = 0;           // m.
  double width = 0;            // m.
  double reach = 0;            // m; the largest gap of interest.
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
void ProbeBoxOnBox(const OrientedBox& box, double reach, const OrientedBox& obstacle,
                   GroundList& out);

}  // namespace rodasolo
