// A convex shape that probes the ground. Its centre is the origin, and its axes are the world's.
#pragma once

#include <array>
#include <optional>

#include "base/math.h"

namespace rodasolo {

class Search;
struct Edge;

// Where a shape meets a piece of ground.
struct Touch {
  Vec3 on_shape;   // m.
  Vec3 normal;     // Unit, out of the ground and into the shape.
  double gap = 0;  // m along the normal.
  int part = 0;    // Which rim, corner or edge of the shape; below 32.
};

// The points that a plane would carry as the shape settled on it, the nearest first.
struct Feet {
  std::array<Vec3, 4> points;
  std::array<int, 4> parts;
  int count = 0;
};

struct MapRectangle {
  Vec2 middle;     // m.
  Vec2 half_size;  // m.
};

// How far a contact may be from a true local minimum. Where a shape is straight, the next place to
// touch as it rocks must be known beforehand, and cannot mislead: its normal is the shape's own.
enum class Leeway { kNone, kTread, kFlat };

class Shape {
 public:
  virtual ~Shape() = default;

  // m that it reaches along a unit direction.
  virtual double Extent(const Vec3& direction) const = 0;

  // m that it reaches along each of the world's axes.
  virtual Vec3 HalfBounds() const = 0;

  virtual Feet FeetOn(const Vec3& normal) const = 0;

  // Holds every point that can touch ground whose normal is within `spread` (rad) of this one.
  virtual MapRectangle FootprintNear(const Vec3& normal, double spread) const = 0;

  // Offers the search each place where it is locally nearest to the edge's line.
  virtual void MeetEdge(const Edge& edge, Search& search) const = 0;

  // The signed distance of a point, and its gradient.
  virtual Touch Nearest(const Vec3& point) const = 0;

  // The underside straight below or above a point, if any is.
  virtual std::optional<Touch> Underside(const Vec3& point) const = 0;

  // Whether its surface bends between the places that have these normals.
  virtual bool BendsBetween(const Vec3& first, const Vec3& second) const = 0;

  double radius() const { return radius_; }  // m, of the sphere that holds it.
  Leeway leeway() const { return leeway_; }

 protected:
  Shape(double radius, Leeway leeway) : radius_(radius), leeway_(leeway) {}

  // rad; a contact whose normal errs by this makes a wheel rise at that share of its speed.
  static constexpr double kSameDirection = 2e-3;

 private:
  double radius_;
  Leeway leeway_;
};

class SphereShape final : public Shape {
 public:
  explicit SphereShape(double radius) : Shape(radius, Leeway::kNone) {}

  double Extent(const Vec3& /*direction*/) const override { return radius(); }
  Vec3 HalfBounds() const override;
  Feet FeetOn(const Vec3& normal) const override;
  MapRectangle FootprintNear(const Vec3& normal, double spread) const override;
  void MeetEdge(const Edge& edge, Search& search) const override;
  Touch Nearest(const Vec3& point) const override;
  std::optional<Touch> Underside(const Vec3& point) const override;
  bool BendsBetween(const Vec3& first, const Vec3& second) const override;
};

// Each rim meets the ground on its own, so that a wheel that leans a little has both contacts.
class CylinderShape final : public Shape {
 public:
  CylinderShape(const Vec3& axle, const Vec3& down, double rim_radius, double width);

  double Extent(const Vec3& direction) const override;
  Vec3 HalfBounds() const override;
  Feet FeetOn(const Vec3& normal) const override;
  MapRectangle FootprintNear(const Vec3& normal, double spread) const override;
  void MeetEdge(const Edge& edge, Search& search) const override;
  Touch Nearest(const Vec3& point) const override;
  std::optional<Touch> Underside(const Vec3& point) const override;
  bool BendsBetween(const Vec3& first, const Vec3& second) const override;

 private:
  void MeetEdgeWithSide(const Edge& edge, const Vec3& across, Search& search) const;

  Vec3 axle_;
  Vec3 down_;  // Square to the axle; stands in where a direction has no such part.
  double rim_radius_;
  double half_width_;
};

class BoxShape final : public Shape {
 public:
  BoxShape(const Mat3& axes, const Vec3& half_size)
      : Shape(half_size.norm(), Leeway::kFlat), axes_(axes), half_size_(half_size) {}

  double Extent(const Vec3& direction) const override;
  Vec3 HalfBounds() const override;
  Feet FeetOn(const Vec3& normal) const override;
  MapRectangle FootprintNear(const Vec3& normal, double spread) const override;
  void MeetEdge(const Edge& edge, Search& search) const override;
  Touch Nearest(const Vec3& point) const override;
  std::optional<Touch> Underside(const Vec3& point) const override;
  bool BendsBetween(const Vec3& /*first*/, const Vec3& /*second*/) const override { return false; }

 private:
  // Bit i of `index` is set on the positive side of axis i.
  Vec3 Corner(int index) const;
  void MeetEdgeWithEdges(const Edge& edge, int axis, const Vec3& normal, Search& search) const;

  Mat3 axes_;
  Vec3 half_size_;
};

}  // namespace rodasolo
