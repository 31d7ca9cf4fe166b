// What a hybrid soil keeps from the set-up about bodies, and about wheels that have a mesh.
#pragma once

#include <map>
#include <memory>
#include <span>

#include "boundary/soil.h"
#include "soil/sph/boundary/shape.h"

namespace rodasolo::sph {

struct Collider : ColliderShape {
  Shape shape;
  Vec3 extents = Vec3::Zero();  // m along its axes, longest first.
  double link_area = 0;         // m²; the largest faces of its link's colliders together.
};

using Colliders = std::map<uint32_t, Collider>;  // By id.

Colliders CollidersOf(std::span<const ColliderShape> bodies);

// The world-aligned box around a shape.
Eigen::AlignedBox3d BoundsAt(const Geometry& geometry, const Motion& pose);

struct WheelMesh {
  Shape shape;
  double tip = 0;  // m from the axle to its furthest point.
};

// By wheel id. Equal meshes share one.
using WheelMeshes = std::map<uint32_t, std::shared_ptr<const WheelMesh>>;

// Error messages follow "soil hybrid ".
absl::StatusOr<WheelMeshes> WheelMeshesOf(std::span<const WheelShape> wheels, double spacing);
uint64_t WheelMeshBytes(std::span<const WheelShape> wheels, double spacing);

}  // namespace rodasolo::sph
