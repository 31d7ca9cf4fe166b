// A rigid surface of triangles. It has two sides, so that a file's winding does not matter, and it
// need not be closed.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "collision/bvh.h"
#include "collision/ray.h"
#include "collision/search.h"

namespace rodasolo {

using Triangle = std::array<Vec3, 3>;

inline constexpr uint64_t kBytesOfTriangle = 400;  // While its mesh is being built.

class TriangleMesh {
 public:
  // Corners at the same place are joined. Triangles with no area are left out.
  explicit TriangleMesh(std::span<const Triangle> triangles);

  size_t size() const { return faces_.size(); }
  Bounds bounds() const { return tree_.bounds(); }
  Triangle CornersOf(uint32_t face) const;

  // `origin` (m) and `axes` are the mesh's, in the world frame.
  void Probe(const Vec3& origin, const Mat3& axes, Search& search) const;
  bool Cast(const Vec3& origin, const Mat3& axes, Ray& ray) const;

  // Whether a point in the mesh's own frame is inside it. It must be closed.
  bool Holds(const Vec3& point) const;

 private:
  // Of the faces that share an edge or a vertex, one answers for it.
  struct Face {
    std::array<uint32_t, 3> corners;
    // For the edge from each corner to the next: the far corner of the face across it, or its own
    // if there is none.
    std::array<uint32_t, 3> across;
    std::array<bool, 3> owns_edge = {};  // None answers for a flat one.
    std::array<bool, 3> owns_corner = {};
  };

  void LinkEdges();
  void LinkVertices();
  void ProbeFace(uint32_t index, const Vec3& center, const Mat3& axes, Search& search) const;

  std::vector<Vec3> vertices_;
  std::vector<Face> faces_;
  std::vector<Vec3> spokes_;           // From each vertex in turn to its neighbours.
  std::vector<uint32_t> first_spoke_;  // One for each vertex, and the end.
  Bvh tree_;
};

}  // namespace rodasolo
