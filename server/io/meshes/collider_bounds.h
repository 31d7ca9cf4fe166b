// The axis-aligned bounds of a scenario's colliders.
#pragma once

#include "base/math.h"
#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

// m, in the frame of its `position`. A collider with no shape, or an unread mesh, is a point.
Eigen::AlignedBox3d BoundsOfCollider(const v1::Collider& collider);

// `origin` (m) is added to their positions.
template <typename Colliders>
Eigen::AlignedBox3d BoundsOfColliders(const Colliders& colliders, const Vec3& origin) {
  Eigen::AlignedBox3d bounds;
  for (const v1::Collider& each : colliders)
    bounds.extend(BoundsOfCollider(each).translate(origin));
  return bounds;
}

// Of the vertices, after they are rotated by `axes`.
Eigen::AlignedBox3d BoundsOfVertices(const v1::Mesh& mesh, const Mat3& axes = Mat3::Identity());

}  // namespace rodasolo
