// The shape of a body or of a wheel's mesh, in the form that both backends evaluate.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "boundary/geometry.h"
#include "soil/sph/law.h"

namespace rodasolo::sph {

// In its own axes.
struct Shape {
  struct Nearest {
    float distance;          // m; negative inside a solid.
    Eigen::Vector3f normal;  // Unit, outward.
  };

  // The surface nearest to a point. shaders/shape.glsl does the same arithmetic.
  Nearest NearestTo(const Eigen::Vector3f& at) const;

  uint32_t kind = kPolyhedronShape;
  Eigen::AlignedBox3f bounds;  // m. A distance grid fills them.
  float radius = 0;            // m from the origin to its furthest point.
  // A polyhedron's planes, each as a normal and an offset (m); or a grid's distances (m), along x,
  // then y, then z.
  std::vector<float> data;
  Eigen::Array3i nodes = Eigen::Array3i::Zero();  // Of a grid.
  float cell = 0;                                 // m between them.
};

Shape ShapeOf(const Geometry& geometry);

// A grid of the unsigned distance to the triangles. Particles stay half a spacing (m) away on
// either side, so the mesh may be open or have no thickness. The error continues "its mesh ...".
absl::StatusOr<Shape> DistanceGridOf(const IndexedMesh& mesh, double spacing);

// The memory that DistanceGridOf would take.
uint64_t DistanceGridBytes(const IndexedMesh& mesh, double spacing);

}  // namespace rodasolo::sph
