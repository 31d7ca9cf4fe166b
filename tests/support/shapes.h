// Meshes and bodies to send across the boundary.
#pragma once

#include <cmath>
#include <cstdint>

#include "boundary/body_state.h"

namespace rodasolo::test {

// Two cones that share a base of `sides` corners: closed and convex, with 2 × `sides` triangles.
inline IndexedMesh Bipyramid(uint32_t sides, double radius = 0.1) {
  IndexedMesh mesh;
  for (uint32_t i = 0; i < sides; ++i) {
    const double angle = 2 * kPi * i / sides;
    mesh.vertices.emplace_back(radius * std::cos(angle), radius * std::sin(angle), 0);
    mesh.triangles.push_back({i, (i + 1) % sides, sides});
    mesh.triangles.push_back({(i + 1) % sides, i, sides + 1});
  }
  mesh.vertices.emplace_back(0, 0, radius);
  mesh.vertices.emplace_back(0, 0, -radius);
  return mesh;
}

inline bool SameMesh(const IndexedMesh& a, const IndexedMesh& b) {
  return a.vertices == b.vertices && a.triangles == b.triangles;
}

inline ColliderShape PlateShape(uint32_t id) {
  return {.id = id, .name = "plate", .geometry = BoxGeometry{{0.1, 0.1, 0.05}}, .friction = 0.4};
}

// That plate, level and at rest, `sinkage` (m) into the plane z = 0.
inline BodyState SunkPlate(uint32_t id, double sinkage, double x = 1) {
  BodyState plate;
  plate.id = id;
  plate.position = {x, 0, 0.05 - sinkage};
  plate.carried_mass = 5;
  for (const Vec2& corner : {Vec2(1, 1), Vec2(-1, -1), Vec2(1, -1), Vec2(-1, 1)}) {
    const Vec3 point(x + 0.1 * corner.x(), 0.1 * corner.y(), 0);
    plate.more_ground.push_back({.point = point, .gap = -sinkage});
  }
  plate.ground = plate.more_ground.back();
  plate.more_ground.pop_back();
  return plate;
}

}  // namespace rodasolo::test
