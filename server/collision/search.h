// One probe's search for contacts. Points are taken from the shape's centre, in world axes.
//
// The ground offers its faces, convex edges and vertices, and each gives a contact only where it is
// itself the nearest thing: the point lies on it, and nothing that adjoins it rises above the
// tangent plane. So the edges inside smooth ground give none.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "collision/probe.h"
#include "collision/shapes/shape.h"

namespace rodasolo {

// Over the shape's radius: a step that is lower counts as flush.
inline constexpr double kFlush = 1e-3;

// A brink is the strip of a face, as wide as a flush step, along its top or its sides.
enum class FeatureKind : uint8_t { kFace, kEdge, kVertex, kBrink };

// The lowest five bits are left for the shape's part.
inline uint64_t FeatureId(FeatureKind kind, uint64_t index) {
  return index << 7 | static_cast<uint64_t>(kind) << 5;
}

inline FeatureKind KindOf(const Ground& ground) {
  return static_cast<FeatureKind>((ground.feature_id >> 5) & 3);
}

struct Edge {
  // `first` and `second` are points of the faces on its two sides; the same, if it has one.
  static Edge Between(const Vec3& start, const Vec3& end, const Vec3& first, const Vec3& second);

  Vec3 start;                 // m.
  Vec3 direction;             // Unit.
  double length = 0;          // m.
  std::array<Vec3, 2> wings;  // Unit, square to it, into each face.
  unsigned rims = 3;          // A bit for each of a cylinder's rims that may be nearest to it.
};

class Search {
 public:
  Search(const Shape& shape, const Vec3& center, double reach, GroundList& out);

  const Shape& shape() const { return shape_; }
  const Vec3& center() const { return center_; }  // m, world frame.
  double reach() const { return reach_; }
  void set_reach(double reach) { reach_ = reach; }
  GroundList& found() { return out_; }

  // On a heightfield, a shape that is below the ground gets the contacts that it would have if
  // lifted straight out. Nearest points would vanish in valleys, and jump, as a wheel sinks.
  bool lifts() const { return lifts_; }
  void set_lifts(bool lifts) { lifts_ = lifts; }

  // Names the feature that the next contacts are on.
  void Enter(FeatureKind kind, uint64_t index) { feature_ = FeatureId(kind, index); }

  // The point of the ground's tangent plane that a touch stands for.
  Vec3 OnGround(const Touch& touch) const {
    if (!lifts_ || touch.gap >= 0) return touch.on_shape - touch.gap * touch.normal;
    return touch.on_shape - Vec3(0, 0, touch.gap / touch.normal.z());
  }

  void Add(const Touch& touch) {
    out_.push_back({.point = touch.on_shape - touch.gap * touch.normal,
                    .normal = touch.normal,
                    .gap = touch.gap,
                    .feature_id = feature_ | static_cast<uint64_t>(touch.part)});
  }

  // Whether a point of a face is at its brink, given one side: how far the point is past it (m),
  // and the unit direction in which it would be.
  bool IsAtBrink(double past, const Vec3& outward) const {
    return past > -kFlush * shape_.radius() && outward.z() > -0.5;
  }

  // Whether a normal, square to the edge, could be a contact's.
  bool Admits(const Edge& edge, const Vec3& normal, Leeway leeway) const;

  // Adds a contact between a point of the shape and the edge, if it falls within the edge's length.
  void OfferPoint(const Edge& edge, const Vec3& normal, const Vec3& point, int part);

  // The same for a segment of the shape, `middle` ± `half_length · direction`, that crosses it.
  void OfferSegment(const Edge& edge, const Vec3& normal, const Vec3& middle, const Vec3& direction,
                    double half_length, int part);

  // A vertex's nearest touch, if it is within reach.
  std::optional<Touch> TouchOf(const Vec3& vertex) const;

  // Adds it if none of the vertex's edges, which run along `spokes`, comes nearer. `normal` is the
  // touch's, in the spokes' axes.
  void OfferVertex(const Touch& touch, const Vec3& normal, std::span<const Vec3> spokes);

  // Whether a box of ground is too far to matter. `nearest` is its point nearest the centre.
  bool Excludes(const Vec3& nearest) const;

  // Tells of a point of the ground. However long the reach, the search ends a few metres to the
  // side of the nearest one, which bounds its cost.
  void Sight(const Vec3& point) { nearest2_ = std::min(nearest2_, point.squaredNorm()); }

  // m from the centre; where that is so far.
  double Horizon() const { return std::sqrt(nearest2_ + Square(Sideways())); }

 private:
  // m; more than a step's travel at 60 m/s and 20 Hz.
  double Sideways() const { return 3 + 2 * shape_.radius(); }

  bool Faces(const Vec3& normal, const Vec3& ground_point) const;

  const Shape& shape_;
  Vec3 center_;
  double reach_;
  GroundList& out_;
  bool lifts_ = false;
  uint64_t feature_ = 0;
  double nearest2_ = kInfinity;  // m².
};

}  // namespace rodasolo
