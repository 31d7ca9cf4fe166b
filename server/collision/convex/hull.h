// Convex hulls, and the mass properties of convex shapes.

#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "base/math.h"
#include "boundary/geometry.h"

namespace rodasolo {

struct PlacedHull {
  HullGeometry geometry;  // Its origin is its centroid.
  Vec3 centroid;          // m, in the frame of the points.
};

// A hull of more than kMaxHullVertices keeps those that stand out most. The same points give the
// same bits. The error, for points that enclose no volume, continues a sentence such as
// "colliders[0].mesh ...".
absl::StatusOr<PlacedHull> ConvexHullOf(std::span<const Vec3> points);

// Of a uniform solid whose origin is its centroid.
struct MassProperties {
  double volume = 0;  // m³.
  Mat3 inertia;       // kg·m² for each kg of mass.
};

MassProperties MassPropertiesOf(const Geometry& geometry);

}  // namespace rodasolo
