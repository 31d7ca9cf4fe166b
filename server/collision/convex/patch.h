// The part of a convex shape that faces a direction, for building a manifold by clipping.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "collision/convex/convex.h"
#include "collision/convex/polyhedron.h"
#include "collision/narrow_phase.h"

namespace rodasolo {

// A flat face, an end cap, the nearest line of a tread, or an edge between two steep faces.
class Patch {
 public:
  enum class Kind : uint8_t { kPolygon, kDisc, kTread, kEdge };

  // The shape is not a sphere, and the direction is a unit vector.
  Patch(const Convex& shape, const Vec3& direction);

  Kind kind() const { return kind_; }
  const Convex& shape() const { return shape_; }
  bool has_area() const { return kind_ == Kind::kPolygon || kind_ == Kind::kDisc; }
  const Vec3& center() const { return origin_; }  // m, of a disc.

  // Whether the direction is its own normal.
  bool IsLevel() const { return normal_.dot(direction_) > 1 - 1e-6; }

  // m; a polygon's corners in order, four points of a disc's rim, or the ends of a line.
  std::span<const Vec3> points() const { return std::span(points_).first(count_); }
  // m; a hull's corners beside it, which touch next if the hull rocks.
  std::span<const Vec3> next_points() const { return std::span(next_).first(next_count_); }
  // m; the ends of its most level edge, or of its line. Not for a disc.
  const std::array<Vec3, 2>& edge() const { return edge_; }

  // The rest look along the direction. This is where a point meets its plane, or its tread.
  std::optional<Vec3> Project(const Vec3& point) const;

  // The range of t in [0, 1] for which start + t · along is over it, widened by `slack` (m).
  std::optional<Vec2> Clip(const Vec3& start, const Vec3& along, double slack) const;

  // Of a point on it. A flush neighbour may hide a contact that is not in the middle of a face.
  FeatureKind KindAt(const Vec3& point, const NarrowPhase& narrow) const;

 private:
  void SetBox();
  void SetHull();
  void SetCylinder();
  void SetSides();

  const Convex& shape_;
  Vec3 direction_;
  Kind kind_ = Kind::kPolygon;
  Vec3 normal_;  // Unit, outward.
  Vec3 origin_;  // m; a point of its plane.
  std::array<Vec3, Polyhedron::kMaxOutline> points_;
  std::array<Vec3, Polyhedron::kMaxOutline> sides_;  // Unit, outward, normal to the direction.
  size_t count_ = 0;
  std::array<Vec3, 2> next_;
  size_t next_count_ = 0;
  std::array<Vec3, 2> edge_;
};

}  // namespace rodasolo
