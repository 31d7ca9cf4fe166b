// A rigid triangle mesh. It is two-sided, so winding does not matter, and it need not be closed.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "collision/bvh.h"
#include "collision/narrow_phase.h"

namespace rodasolo {

using Triangle = std::array<Vec3, 3>;

inline constexpr uint64_t kBytesPerTriangle = 400;  // While its mesh is being built.

class TriangleMesh {
 public:
  // Welds coincident vertices, and drops degenerate triangles.
  explicit TriangleMesh(std::span<const Triangle> triangles);

  size_t size() const { return faces_.size(); }
  Bounds bounds() const { return tree_.bounds(); }
  Triangle CornersOf(uint32_t face) const;
  std::span<const Vec3> EdgesAt(uint32_t vertex) const;

  // `origin` (m) and `axes` are the mesh's, in the world frame.
  void Collide(const Vec3& origin, const Mat3& axes, NarrowPhase& narrow) const;
  bool Cast(const Vec3& origin, const Mat3& axes, Ray& ray) const;

  // Whether the shape is more than `depth` (m) through its surface, or inside it if it is closed.
  bool Overlaps(const Vec3& origin, const Mat3& axes, double depth, NarrowPhase& narrow) const;

  // Whether a point in the mesh's own frame is inside it. It must be closed.
  bool Contains(const Vec3& point) const;

 private:
  // Each shared edge and vertex is owned by one face, so that it is tested once.
  struct Face {
    std::array<uint32_t, 3> corners;
    // For each edge, the opposite vertex of the adjacent face, or of this face on a boundary.
    std::array<uint32_t, 3> across;
    std::array<bool, 3> owns_edge = {};  // A flat edge has no owner.
    std::array<bool, 3> owns_corner = {};
  };

  void LinkEdges();
  void LinkVertices();
  void CollideFace(uint32_t index, const Vec3& center, const Mat3& axes, NarrowPhase& narrow) const;

  std::vector<Vec3> vertices_;
  std::vector<Face> faces_;
  std::vector<Vec3> vertex_edges_;    // From each vertex in turn to its neighbours.
  std::vector<uint32_t> first_edge_;  // Each vertex's offset into them, then the end.
  Bvh tree_;
  bool is_closed_ = true;  // Each edge has an even number of faces.
};

}  // namespace rodasolo
