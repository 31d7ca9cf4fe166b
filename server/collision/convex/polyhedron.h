// A convex hull's corners, edges and flat faces, in its own frame.
#pragma once

#include <array>
#include <vector>

#include "boundary/geometry.h"

namespace rodasolo {

// No query costs more than a pass over its corners, edges and faces.
class Polyhedron {
 public:
  // A face with more corners is clipped as the inscribed polygon that loses the least area.
  static constexpr size_t kMaxOutline = 16;
  static constexpr size_t kMaxSupports = 5;

  struct Face {
    Vec3 normal;                // Unit, outward.
    double offset = 0;          // m.
    std::vector<int> outline;   // Corners, anticlockwise as seen from outside.
    std::vector<int> supports;  // The few of them on which it stands.
  };

  struct Edge {
    std::array<int, 2> corners;
    std::array<int, 2> faces;
    Vec3 middle;             // m.
    Vec3 direction;          // Unit, anticlockwise about its first face.
    double half_length = 0;  // m.
  };

  // What meets a plane that approaches against a direction: the furthest corner, the most level
  // edge at that corner, and the more level face at that edge.
  struct Features {
    int corner = 0;
    const Edge* edge = nullptr;
    const Face* face = nullptr;
    // The corners off that face that touch next if it rocks; -1 for none.
    std::array<int, 2> next = {-1, -1};
  };

  explicit Polyhedron(const HullGeometry& hull);

  const std::vector<Vec3>& corners() const { return corners_; }  // m.
  const std::vector<Edge>& edges() const { return edges_; }
  const std::vector<Face>& faces() const { return faces_; }
  const Eigen::AlignedBox3d& bounds() const { return bounds_; }
  double radius() const { return radius_; }  // m, of its bounding sphere about the origin.

  int FurthestCorner(const Vec3& direction) const;
  Features FeaturesToward(const Vec3& direction) const;  // The direction is a unit vector.

  // Whether no corner is further along the unit direction.
  bool IsFurthest(int corner, const Vec3& direction) const;

  // The exact signed distance, also beyond edges and corners.
  SurfaceDistance DistanceTo(const Vec3& point) const;

 private:
  std::vector<Vec3> corners_;
  std::vector<Edge> edges_;
  std::vector<Face> faces_;
  std::vector<std::vector<int>> edges_at_;  // For each corner.
  Eigen::AlignedBox3d bounds_;
  double radius_ = 0;
};

}  // namespace rodasolo
