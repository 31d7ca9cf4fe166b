// Convex shapes for the narrow phase. Each has its centre at the origin, in world axes.
#pragma once

#include <array>
#include <optional>

#include "base/math.h"
#include "collision/convex/convex.h"

namespace rodasolo {

class NarrowPhase;
struct Edge;

// A contact point between a shape and a ground feature.
struct ShapeContact {
  Vec3 on_shape;   // m.
  Vec3 normal;     // Unit, out of the ground and into the shape.
  double gap = 0;  // m along the normal.
  int part = 0;    // Which rim, corner or edge of the shape; below 32.
};

// The points on which the shape would rest on a plane, deepest first.
struct SupportPoints {
  std::array<Vec3, 8> points;
  std::array<int, 8> parts;
  int count = 0;
};

struct MapRectangle {
  Vec2 middle;     // m.
  Vec2 half_size;  // m.
};

// How far a normal may lie outside a normal cone. Where a shape is straight, the next point to
// touch as it rocks must be found in advance; that is safe, as its normal is the shape's own.
enum class ConeTolerance { kNone, kTread, kFlat };

class Shape {
 public:
  virtual ~Shape() = default;

  virtual Convex AsConvex() const = 0;

  // The support function, h(d) = max over its points x of d · x, for a unit d; m.
  virtual double Support(const Vec3& direction) const = 0;

  // m; of an axis-aligned bounding box about its centre.
  virtual Vec3 HalfExtents() const = 0;

  virtual SupportPoints SupportPointsOn(const Vec3& normal) const = 0;

  // Bounds every point that can touch ground whose normal is within `spread` (rad) of this one.
  virtual MapRectangle FootprintNear(const Vec3& normal, double spread) const = 0;

  // Adds a contact at each local minimum of its distance to the edge.
  virtual void CollideEdge(const Edge& edge, NarrowPhase& narrow) const = 0;

  // The signed distance of a point, and its gradient.
  virtual ShapeContact ClosestPoint(const Vec3& point) const = 0;

  // The contact where the vertical line through a point enters it from below, if it does.
  virtual std::optional<ShapeContact> LowerSurface(const Vec3& point) const = 0;

  // Whether its surface is curved between the points with these normals.
  virtual bool IsCurvedBetween(const Vec3& first, const Vec3& second) const = 0;

  double radius() const { return radius_; }  // m, of its bounding sphere.
  ConeTolerance tolerance() const { return tolerance_; }
  bool is_symmetric() const { return is_symmetric_; }  // Whether h(-d) = h(d).

 protected:
  Shape(double radius, ConeTolerance tolerance, bool is_symmetric = true)
      : radius_(radius), tolerance_(tolerance), is_symmetric_(is_symmetric) {}

  // rad; a normal error of this size lifts a wheel at that fraction of its speed.
  static constexpr double kSameDirection = 2e-3;

 private:
  double radius_;
  ConeTolerance tolerance_;
  bool is_symmetric_;
};

class SphereShape final : public Shape {
 public:
  explicit SphereShape(double radius) : Shape(radius, ConeTolerance::kNone) {}

  Convex AsConvex() const override { return {.radius = radius()}; }
  double Support(const Vec3& /*direction*/) const override { return radius(); }
  Vec3 HalfExtents() const override { return Vec3::Constant(radius()); }
  SupportPoints SupportPointsOn(const Vec3& normal) const override;
  MapRectangle FootprintNear(const Vec3& normal, double spread) const override;
  void CollideEdge(const Edge& edge, NarrowPhase& narrow) const override;
  ShapeContact ClosestPoint(const Vec3& point) const override;
  std::optional<ShapeContact> LowerSurface(const Vec3& point) const override;
  bool IsCurvedBetween(const Vec3& first, const Vec3& second) const override;
};

// Each rim collides separately, so that a slightly tilted wheel keeps both contacts.
class CylinderShape final : public Shape {
 public:
  CylinderShape(const Vec3& axle, const Vec3& down, double rim_radius, double width);

  Convex AsConvex() const override;
  double Support(const Vec3& direction) const override;
  Vec3 HalfExtents() const override;
  SupportPoints SupportPointsOn(const Vec3& normal) const override;
  MapRectangle FootprintNear(const Vec3& normal, double spread) const override;
  void CollideEdge(const Edge& edge, NarrowPhase& narrow) const override;
  ShapeContact ClosestPoint(const Vec3& point) const override;
  std::optional<ShapeContact> LowerSurface(const Vec3& point) const override;
  bool IsCurvedBetween(const Vec3& first, const Vec3& second) const override;

 private:
  void CollideEdgeWithCap(const Edge& edge, const Vec3& across, NarrowPhase& narrow) const;

  Vec3 axle_;
  Vec3 down_;  // Normal to the axle; the radial direction in degenerate cases.
  double rim_radius_;
  double half_width_;
};

class BoxShape final : public Shape {
 public:
  BoxShape(const Mat3& axes, const Vec3& half_size)
      : Shape(half_size.norm(), ConeTolerance::kFlat), axes_(axes), half_size_(half_size) {}

  Convex AsConvex() const override { return Convex::Box(Vec3::Zero(), axes_, half_size_); }
  double Support(const Vec3& direction) const override;
  Vec3 HalfExtents() const override { return axes_.cwiseAbs() * half_size_; }
  SupportPoints SupportPointsOn(const Vec3& normal) const override;
  MapRectangle FootprintNear(const Vec3& normal, double spread) const override;
  void CollideEdge(const Edge& edge, NarrowPhase& narrow) const override;
  ShapeContact ClosestPoint(const Vec3& point) const override;
  std::optional<ShapeContact> LowerSurface(const Vec3& point) const override;
  bool IsCurvedBetween(const Vec3& /*first*/, const Vec3& /*second*/) const override {
    return false;
  }

 private:
  // Bit i of `index` is set on the positive side of axis i.
  Vec3 Corner(int index) const;
  void CollideEdgeWithEdges(const Edge& edge, int axis, const Vec3& normal,
                            NarrowPhase& narrow) const;

  Mat3 axes_;
  Vec3 half_size_;
};

// Its centre is the hull's origin.
class HullShape final : public Shape {
 public:
  HullShape(const Mat3& axes, const Polyhedron& hull);

  Convex AsConvex() const override;
  double Support(const Vec3& direction) const override;
  Vec3 HalfExtents() const override;
  SupportPoints SupportPointsOn(const Vec3& normal) const override;
  MapRectangle FootprintNear(const Vec3& normal, double spread) const override;
  void CollideEdge(const Edge& edge, NarrowPhase& narrow) const override;
  ShapeContact ClosestPoint(const Vec3& point) const override;
  std::optional<ShapeContact> LowerSurface(const Vec3& point) const override;
  bool IsCurvedBetween(const Vec3& first, const Vec3& second) const override;

 private:
  Mat3 axes_;
  const Polyhedron& hull_;
};

}  // namespace rodasolo
