#include "collision/convex/convex_pair.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "collision/convex/cylinder_pair.h"
#include "collision/convex/gjk.h"
#include "collision/convex/patch.h"
#include "collision/shapes/solids.h"

namespace rodasolo {
namespace {

constexpr double kClipSlack = 1e-9;  // m; so that equal faces that are flush keep their corners.
constexpr double kMinLineContactCosine = 0.95;

// Clips the two patches against each other, along the normal of the separation. Every contact has
// that normal, and joins a point of each surface.
class PatchClipper {
 public:
  PatchClipper(const Convex& shape, const Convex& obstacle, const Separation& separation,
               NarrowPhase& narrow)
      : separation_(separation),
        narrow_(narrow),
        own_(shape, -separation.normal),
        other_(obstacle, separation.normal) {}

  void Collide() {
    if (own_.has_area() && other_.has_area()) {
      CollideAreas();
    } else if (!CollideAlongTread(own_, other_) && !CollideAlongTread(other_, own_)) {
      if (other_.has_area()) ClipLine(own_.edge(), other_);
      if (own_.has_area()) ClipLine(other_.edge(), own_);
    }
    if (other_.has_area()) AddPointsOver(own_.next_points(), other_);
    if (own_.has_area()) AddPointsOver(other_.next_points(), own_);
    if (least_gap_ > separation_.gap + 10 * kClipSlack) Add(separation_.on_shape, separation_.gap);
  }

 private:
  void CollideAreas() {
    const bool own_first = own_.kind() == Patch::Kind::kPolygon;
    const Patch& first = own_first ? own_ : other_;
    const Patch& second = own_first ? other_ : own_;
    const std::span<const Vec3> points = first.points();
    if (first.kind() == Patch::Kind::kDisc) {
      AddPointsOver(points, second);
      AddLens();
    } else {
      for (size_t i = 0; i < points.size(); ++i) {
        // An edge's end is the next one's start.
        ClipLine({points[i], points[(i + 1) % points.size()]}, second, /*with_end=*/false);
      }
    }
    AddPointsOver(second.points(), first);
  }

  // The corners and the sides of the lens in which two discs overlap.
  void AddLens() {
    const double radius = own_.shape().rim_radius();
    const double other_radius = other_.shape().rim_radius();
    const Vec3 toward = *own_.Project(other_.center()) - own_.center();
    const double distance = toward.norm();
    if (distance + std::abs(radius - other_radius) < 0.01 * radius) {
      // Discs that nearly coincide are held at the ends of two diameters.
      ClipLine({own_.points()[0], own_.points()[2]}, other_);
      ClipLine({own_.points()[1], own_.points()[3]}, other_);
      return;
    }
    const double along = (distance + (Square(radius) - Square(other_radius)) / distance) / 2;
    if (!(std::abs(along) < radius)) return;
    const Vec3 x = toward / distance;
    const Vec3 middle = own_.center() + along * x;
    const Vec3 aside = own_.shape().axis().cross(x) * std::sqrt(Square(radius) - Square(along));
    ClipLine({middle - aside, middle + aside}, other_);
    ClipLine({own_.center() + (distance - other_radius) * x, own_.center() + radius * x}, other_);
  }

  // A tread that lies along an edge, or along another tread, touches at both ends of that line.
  bool CollideAlongTread(const Patch& tread, const Patch& line) {
    if (tread.kind() != Patch::Kind::kTread || line.kind() == Patch::Kind::kDisc ||
        (line.has_area() && line.IsLevel())) {
      return false;
    }
    const Vec3 along = line.edge()[1] - line.edge()[0];
    if (std::abs(along.dot(tread.shape().axis())) < kMinLineContactCosine * along.norm()) {
      return false;
    }
    ClipLine(line.edge(), tread);
    return true;
  }

  void ClipLine(const std::array<Vec3, 2>& ends, const Patch& onto, bool with_end = true) {
    const Vec3 along = ends[1] - ends[0];
    const std::optional<Vec2> range = onto.Clip(ends[0], along, kClipSlack);
    if (!range) return;
    AddProjection(ends[0] + range->x() * along, onto);
    if (with_end || range->y() < 1) AddProjection(ends[0] + range->y() * along, onto);
  }

  void AddPointsOver(std::span<const Vec3> points, const Patch& onto) {
    for (const Vec3& point : points) {
      if (onto.Clip(point, Vec3::Zero(), kClipSlack)) AddProjection(point, onto);
    }
  }

  void AddProjection(const Vec3& point, const Patch& onto) {
    const std::optional<Vec3> projection = onto.Project(point);
    if (!projection) return;
    const Vec3& on_shape = &onto == &own_ ? *projection : point;
    const Vec3& on_obstacle = &onto == &own_ ? point : *projection;
    Add(on_shape, std::max(separation_.gap, separation_.normal.dot(on_shape - on_obstacle)));
  }

  void Add(const Vec3& on_shape, double gap) {
    ++index_;
    if (gap > narrow_.margin()) return;
    least_gap_ = std::min(least_gap_, gap);
    narrow_.SetFeature(other_.KindAt(on_shape - gap * separation_.normal, narrow_), index_);
    narrow_.Add({on_shape, separation_.normal, gap});
    if (other_.kind() != Patch::Kind::kDisc) narrow_.NoteEdge(other_.edge()[0], other_.edge()[1]);
  }

  const Separation& separation_;
  NarrowPhase& narrow_;
  Patch own_;
  Patch other_;
  double least_gap_ = kInfinity;  // m.
  uint64_t index_ = 0;
};

// The answer, if the shape is beyond the margin of the box's nearest face, or well within its
// sides.
std::optional<Separation> SeparateFromFace(const Convex& shape, const Convex& box, double margin) {
  const Vec3 local = box.axes.transpose() * (shape.center - box.center);
  int face = 0;
  (local.cwiseAbs() - box.half_size).maxCoeff(&face);
  const Vec3 normal = box.axes.col(face) * std::copysign(1.0, local[face]);
  const Vec3 lowest = shape.Furthest(-normal);
  const double gap = normal.dot(lowest - box.center) - box.half_size[face];
  Vec3 past = (box.axes.transpose() * (lowest - box.center)).cwiseAbs() - box.half_size;
  past[face] = -kInfinity;
  if (gap <= margin && past.maxCoeff() > std::min(0.0, gap)) return std::nullopt;
  return Separation{normal, gap, lowest};
}

Separation Separate(const Convex& shape, const Convex& obstacle, double margin) {
  const bool is_cylinder = shape.kind == Convex::Kind::kCylinder;
  if (obstacle.kind == Convex::Kind::kBox) {
    if (is_cylinder) return SeparateCylinderFromBox(shape, obstacle, margin);
    if (const std::optional<Separation> found = SeparateFromFace(shape, obstacle, margin)) {
      return *found;
    }
  } else if (is_cylinder && obstacle.kind == Convex::Kind::kCylinder) {
    return SeparateCylinders(shape, obstacle, margin);
  }
  return SeparateByGjk(shape, obstacle, margin);
}

// The normal points into the obstacle, which is not a sphere.
ShapeContact ClosestPointOn(const Convex& obstacle, const Vec3& from_center) {
  if (obstacle.kind == Convex::Kind::kBox) {
    return BoxShape(obstacle.axes, obstacle.half_size).ClosestPoint(from_center);
  }
  if (obstacle.kind == Convex::Kind::kHull) {
    return HullShape(obstacle.axes, *obstacle.hull).ClosestPoint(from_center);
  }
  return CylinderShape(obstacle.axis(), obstacle.axes.col(0), obstacle.rim_radius(),
                       2 * obstacle.half_length())
      .ClosestPoint(from_center);
}

// The obstacle is relative to the sphere's centre.
void CollideSphereWith(const Convex& obstacle, NarrowPhase& narrow) {
  const ShapeContact nearest = ClosestPointOn(obstacle, -obstacle.center);
  const double radius = narrow.shape().radius();
  if (nearest.gap - radius > narrow.margin()) return;
  narrow.SetFeature(FeatureKind::kEdge, 0);
  narrow.Add({radius * nearest.normal, -nearest.normal, nearest.gap - radius});
}

}  // namespace

void CollideConvex(const Convex& obstacle, NarrowPhase& narrow) {
  if (obstacle.kind == Convex::Kind::kSphere) {
    return CollideSphere(obstacle.center, obstacle.radius, narrow);
  }
  const Convex shape = narrow.shape().AsConvex();
  Convex relative = obstacle;
  relative.center -= narrow.center();
  if (shape.kind == Convex::Kind::kSphere) return CollideSphereWith(relative, narrow);
  const Separation separation = Separate(shape, relative, narrow.margin());
  if (separation.gap <= narrow.margin()) {
    PatchClipper(shape, relative, separation, narrow).Collide();
  }
}

}  // namespace rodasolo
