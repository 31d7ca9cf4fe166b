// The narrow phase for one convex shape. Points are relative to its centre, in world axes.
//
// Each ground feature (face, convex edge or vertex) gives a contact only if the shape is in its
// Voronoi region: the point lies on the feature, and the normal n is in its normal cone,
//   n · t <= 0 for each direction t that leaves the feature along the ground.
// So the internal edges of smooth ground give no ghost contacts.
//
// A corner that rests in a valley needs both its faces, though it is over only one of them. So for
// a solid other than a wheel, a feature extends a little way wherever it runs on under the ground.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "collision/probe.h"
#include "collision/shapes/shape.h"

namespace rodasolo {

// A step lower than this fraction of the shape's radius counts as flush.
inline constexpr double kFlush = 1e-3;

// A border is the strip of a face, kFlush wide, along its top or its sides.
enum class FeatureKind : uint8_t { kFace, kEdge, kVertex, kBorder };

// The lowest five bits are left for the shape's part.
inline uint64_t FeatureId(FeatureKind kind, uint64_t index) {
  return index << 7 | static_cast<uint64_t>(kind) << 5;
}

inline FeatureKind KindOf(const Ground& ground) {
  return static_cast<FeatureKind>((ground.feature_id >> 5) & 3);
}

struct Edge {
  // `first` and `second` are points of the two adjacent faces; equal for a boundary edge.
  static Edge Between(const Vec3& start, const Vec3& end, const Vec3& first, const Vec3& second);

  Vec3 start;                    // m.
  Vec3 direction;                // Unit.
  double length = 0;             // m.
  std::array<Vec3, 2> tangents;  // Unit, perpendicular to it, into each face.
  unsigned rims = 3;             // A bit for each of a cylinder's rims that may be nearest to it.
  // m that it extends under the ground, before its start and after its end.
  std::array<double, 2> extensions = {0, 0};
};

class NarrowPhase {
 public:
  NarrowPhase(const Shape& shape, const Vec3& center, double margin, GroundList& out)
      : shape_(shape), center_(center), margin_(margin), out_(out) {}

  const Shape& shape() const { return shape_; }
  const Vec3& center() const { return center_; }  // m, world frame.
  double margin() const { return margin_; }
  void set_margin(double margin) { margin_ = margin; }
  GroundList& contacts() { return out_; }

  // A solid rests on its corners and edges, and every one that touches must stay in its manifold.
  bool is_solid() const { return is_solid_; }
  void set_solid() { is_solid_ = true; }

  // m; how far a feature may extend under the ground.
  double Extension() const { return is_solid_ ? std::min(margin_, 0.02 * shape_.radius()) : 0; }

  // Notes the ends of the ground's edge that gave the last contact, if a solid nearly touches it.
  void NoteEdge(const Vec3& start, const Vec3& end);

  // Whether the contact's edge was noted, and rises above the other's plane by more than kFlush.
  bool RisesAbove(const Ground& contact, const Ground& other) const;

  // A heightfield is one-sided: a sunken shape gets the contacts that it would have if lifted
  // straight out. Closest points would vanish in valleys, and jump, as a wheel sinks.
  bool one_sided() const { return one_sided_; }
  void set_one_sided(bool one_sided) { one_sided_ = one_sided; }

  // For the contacts that follow.
  void SetFeature(FeatureKind kind, uint64_t index) { feature_ = FeatureId(kind, index); }

  // The contact's point on the ground's tangent plane.
  Vec3 OnGround(const ShapeContact& contact) const {
    if (!one_sided_ || contact.gap >= 0) return contact.on_shape - contact.gap * contact.normal;
    return contact.on_shape - Vec3(0, 0, contact.gap / contact.normal.z());
  }

  void Add(const ShapeContact& contact) {
    out_.push_back({.point = contact.on_shape - contact.gap * contact.normal,
                    .normal = contact.normal,
                    .gap = contact.gap,
                    .feature_id = feature_ | static_cast<uint64_t>(contact.part)});
  }

  // Whether a point is in its face's border. It lies `past` (m) beyond a side that faces `outward`.
  bool IsAtBorder(double past, const Vec3& outward) const {
    return past > -kFlush * shape_.radius() && outward.z() > -0.5;
  }

  // Whether a normal, perpendicular to the edge, is front-facing and in the edge's normal cone.
  bool AcceptsNormal(const Edge& edge, const Vec3& normal, ConeTolerance tolerance) const;

  // m; on the map, the shape's point of a contact is no further than this from the edge's middle.
  double MapReach(const Edge& edge) const {
    return one_sided_ ? edge.length / 2 + Extension() + margin_ + 1e-6 : kInfinity;
  }

  // Adds a contact between a point of the shape and the edge, if it falls within the edge's length.
  void AddEdgePoint(const Edge& edge, const Vec3& normal, const Vec3& point, int part);

  // The same for a segment of the shape, `middle` ± `half_length · direction`, that crosses it.
  void AddEdgeCrossing(const Edge& edge, const Vec3& normal, const Vec3& middle,
                       const Vec3& direction, double half_length, int part);

  // The shape's contact with a vertex, if it is within the margin.
  std::optional<ShapeContact> VertexContact(const Vec3& vertex) const;

  // Adds it if `normal` is in the vertex's normal cone. `normal` and `edges` share a frame.
  bool AddVertex(const ShapeContact& contact, const Vec3& normal, std::span<const Vec3> edges);

  // The same for a vertex of two-sided ground, whose `edges` are in the frame with these axes.
  void CollideVertex(const Vec3& vertex, const Mat3& axes, std::span<const Vec3> edges);

  // Bounds a solid on the map by two strips along its own axes, for IsBeside.
  void BoundOnMap();

  // Whether a rectangle of one-sided ground is out of range, beside one of those strips.
  bool IsBeside(const MapRectangle& ground) const {
    return std::ranges::any_of(strips_, [&](const Strip& strip) {
      return std::abs(strip.across.dot(ground.middle) - strip.middle) >
             strip.half_width + strip.across.cwiseAbs().dot(ground.half_size);
    });
  }

  // Whether a box of ground is out of range. `nearest` is its point closest to the centre.
  bool Culls(const Vec3& nearest) const;

  // Tracks the nearest known ground point. Ground more than LateralRange() to its side is culled,
  // which bounds the cost of a large margin.
  void TrackNearest(const Vec3& point) { nearest2_ = std::min(nearest2_, point.squaredNorm()); }

  double CullRadius() const { return std::sqrt(nearest2_ + Square(LateralRange())); }  // m.

 private:
  struct Strip {
    Vec2 across;        // Unit.
    double middle;      // m.
    double half_width;  // m.
  };

  struct NotedEdge {
    Vec3 point;
    std::array<Vec3, 2> ends;
  };

  // m; more than a step's travel at 60 m/s and 20 Hz.
  double LateralRange() const { return 3 + 2 * shape_.radius(); }

  bool IsFrontFacing(const Vec3& normal, const Vec3& ground_point) const;

  const Shape& shape_;
  Vec3 center_;
  double margin_;
  GroundList& out_;
  bool one_sided_ = false;
  bool is_solid_ = false;
  uint64_t feature_ = 0;
  double nearest2_ = kInfinity;  // m².
  std::array<Strip, 2> strips_;
  size_t noted_count_ = 0;
  std::array<NotedEdge, 32> noted_;
};

}  // namespace rodasolo
