// A body's surface as small convex polygons, over which the soil's pressure is integrated. Each is
// clipped at the soil's surface, so a flat face's area is exact at any size and place on the grid.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "boundary/geometry.h"

namespace rodasolo::bekker {

struct Facet {
  Vec3 normal;            // Unit, outward.
  double area_scale = 1;  // Restores the area that a polygon cuts off a disc.
  bool is_round = false;  // It stands for a curved surface.
  uint32_t first = 0;     // In `corners`.
  uint32_t count = 0;
};

// A sphere's mesh is finest around -Z, and a cylinder's along +X. The caller turns that part toward
// the ground, so the mesh does not roll with the body.
struct FacetMesh {
  // `cell` (m) is the size of the smallest feature of the ground.
  FacetMesh(const Geometry& geometry, double cell);

  std::span<const uint32_t> CornersOf(const Facet& facet) const {
    return {corners.data() + facet.first, facet.count};
  }

  Eigen::AlignedBox3d bounds;  // m.
  std::vector<Vec3> vertices;  // m.
  std::vector<Facet> facets;
  std::vector<uint32_t> corners;  // Indices of vertices, in order around each facet.
};

struct PolygonCorner {
  Vec3 point;
  double depth = 0;  // m; any quantity that is linear over the polygon.
};
using Polygon = absl::InlinedVector<PolygonCorner, 12>;

// The part of a convex polygon where the depth is positive.
Polygon Immersed(const Polygon& polygon);

// Integrals over a flat polygon, of its depth z and position x.
struct PolygonMoments {
  PolygonMoments(const Polygon& polygon, const Vec3& normal, double area_scale);

  double area = 0;                    // ∫ dA.
  double volume = 0;                  // ∫ z dA.
  double squares = 0;                 // ∫ z² dA.
  Vec3 area_moment = Vec3::Zero();    // ∫ x dA.
  Vec3 volume_moment = Vec3::Zero();  // ∫ z x dA.
};

}  // namespace rodasolo::bekker
