#include "collision/shapes/solids.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rodasolo {
namespace {

// Face 2·axis is on the negative side of that axis, and the next on the positive.
class BoxNarrowPhase {
 public:
  BoxNarrowPhase(const OrientedBox& box, NarrowPhase& narrow)
      : box_(box), narrow_(narrow), center_(box.center - narrow.center()) {}

  void Collide() {
    for (int face = 0; face < 6; ++face) {
      if (Normal(face).dot(center_) <= 0) TestAxis(Normal(face));
    }
    const double margin = narrow_.margin();
    if (gap_ > margin) return;
    GroundList& found = narrow_.contacts();
    const auto first = std::ssize(found);

    // Contacts beyond the margin still give separating axes, which expose false contacts.
    narrow_.set_margin(kInfinity);
    CollideFeatures();
    narrow_.set_margin(margin);
    for (auto at = found.begin() + first; at != found.end(); ++at) TestAxis(at->normal);

    // Both are convex, so no true contact is deeper than the minimum penetration depth.
    const auto is_rejected = [&](const Ground& at) {
      return at.gap < gap_ - 1e-9 || at.gap > margin;
    };
    found.erase(std::remove_if(found.begin() + first, found.end(), is_rejected), found.end());
    const auto penetrates = [&](const Ground& at) { return at.gap < 0; };
    if (gap_ < -1e-9 && std::none_of(found.begin() + first, found.end(), penetrates)) {
      narrow_.SetFeature(FeatureKind::kFace, 6);
      narrow_.Add({narrow_.shape().SupportPointsOn(normal_).points[0], normal_, gap_});
    }
  }

 private:
  Vec3 Normal(int face) const { return box_.axes.col(face / 2) * (face % 2 == 0 ? -1.0 : 1.0); }
  Vec3 Arm(int face) const { return Normal(face) * box_.half_size[face / 2]; }
  Vec3 FacePoint(int face) const { return center_ + Arm(face); }

  // Separating axis test: keeps the axis with the largest gap.
  void TestAxis(const Vec3& normal) {
    const double gap = -narrow_.shape().Support(normal) - normal.dot(center_) -
                       (box_.axes.transpose() * normal).cwiseAbs().dot(box_.half_size);
    if (gap <= gap_) return;
    gap_ = gap;
    normal_ = normal;
  }

  void CollideFeatures() {
    // The face of greatest separation usually has all the contacts.
    int best = 0;
    (box_.axes.transpose() * normal_).cwiseAbs().maxCoeff(&best);
    best = 2 * best + (normal_.dot(box_.axes.col(best)) > 0 ? 1 : 0);
    std::array<unsigned, 6> past{};
    past[best] = CollideFace(best);
    if (past[best] == 0) return;
    for (int face = 0; face < 6; ++face) {
      if (face != best) past[face] = CollideFace(face);
    }
    for (int first = 0; first < 4; ++first) {
      for (int second = (first | 1) + 1; second < 6; ++second) {
        if ((past[first] >> second & past[second] >> first & 1) != 0) CollideEdge(first, second);
      }
    }
    for (int corner = 0; corner < 8; ++corner) CollideCorner(corner);
  }

  // Returns a bit for each adjacent face beyond which a support point falls. An edge can be the
  // closest feature only if that happens from both its faces.
  unsigned CollideFace(int face) {
    const Vec3 normal = Normal(face);
    const SupportPoints support = narrow_.shape().SupportPointsOn(normal);
    unsigned past = 0;
    for (int i = 0; i < support.count; ++i) {
      const Vec3 local = box_.axes.transpose() * (support.points[i] - center_);
      double outside = -kInfinity;
      bool border = false;
      for (const int axis : {(face / 2 + 1) % 3, (face / 2 + 2) % 3}) {
        const double beyond = std::abs(local[axis]) - box_.half_size[axis];
        const int side = 2 * axis + (local[axis] > 0 ? 1 : 0);
        if (beyond > -1e-9) past |= 1U << side;
        border = border || narrow_.IsAtBorder(beyond, Normal(side));
        outside = std::max(outside, beyond);
      }
      if (outside > 1e-9) continue;
      narrow_.SetFeature(border ? FeatureKind::kBorder : FeatureKind::kFace, face);
      narrow_.Add({support.points[i], normal, normal.dot(support.points[i] - FacePoint(face)),
                   support.parts[i]});
    }
    return past;
  }

  void CollideEdge(int first, int second) {
    const int axis = 3 - first / 2 - second / 2;
    narrow_.SetFeature(FeatureKind::kEdge, 6 * first + second);
    narrow_.shape().CollideEdge({.start = FacePoint(first) + Arm(second) + Arm(2 * axis),
                                 .direction = box_.axes.col(axis),
                                 .length = 2 * box_.half_size[axis],
                                 .tangents = {-Normal(first), -Normal(second)}},
                                narrow_);
  }

  void CollideCorner(int corner) {
    const std::array<int, 3> faces = {corner & 1, 2 + (corner >> 1 & 1), 4 + (corner >> 2)};
    const std::array<Vec3, 3> edges = {-Normal(faces[0]), -Normal(faces[1]), -Normal(faces[2])};
    narrow_.SetFeature(FeatureKind::kVertex, corner);
    narrow_.CollideVertex(FacePoint(faces[0]) + Arm(faces[1]) + Arm(faces[2]), Mat3::Identity(),
                          edges);
  }

  const OrientedBox& box_;
  NarrowPhase& narrow_;
  Vec3 center_;  // m from the shape's.
  double gap_ = -kInfinity;
  Vec3 normal_ = Vec3::UnitZ();
};

}  // namespace

void CollidePlane(const GroundPlane& plane, NarrowPhase& narrow) {
  const double height = plane.normal.dot(narrow.center() - plane.point);
  narrow.TrackNearest(height * plane.normal);
  if (height - narrow.shape().Support(-plane.normal) > narrow.margin()) return;
  const SupportPoints support = narrow.shape().SupportPointsOn(plane.normal);
  narrow.SetFeature(FeatureKind::kFace, 0);
  for (int i = 0; i < support.count; ++i) {
    const double gap = height + plane.normal.dot(support.points[i]);
    if (gap <= narrow.margin())
      narrow.Add({support.points[i], plane.normal, gap, support.parts[i]});
  }
}

void CollideSolidBox(const OrientedBox& box, NarrowPhase& narrow) {
  BoxNarrowPhase(box, narrow).Collide();
}

void CollideSphere(const Vec3& center, double radius, NarrowPhase& narrow) {
  ShapeContact contact = narrow.shape().ClosestPoint(center - narrow.center());
  contact.gap -= radius;
  narrow.SetFeature(FeatureKind::kVertex, 0);
  if (contact.gap <= narrow.margin()) narrow.Add(contact);
}

bool CastOnBox(const OrientedBox& box, Ray& ray) {
  const Vec3 origin = box.axes.transpose() * (ray.origin - box.center);
  const Vec3 direction = box.axes.transpose() * ray.direction;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(direction[axis]) < 1e-12) continue;
    const double side = direction[axis] < 0 ? 1 : -1;
    const double distance = (side * box.half_size[axis] - origin[axis]) / direction[axis];
    const double outside = ((origin + distance * direction).cwiseAbs() - box.half_size).maxCoeff();
    if (outside < 1e-9 &&
        ray.TryHit(distance, side * box.axes.col(axis), 2 * axis + (side > 0 ? 1 : 0))) {
      return true;
    }
  }
  return false;
}

bool CastOnSphere(const Vec3& center, double radius, Ray& ray) {
  const double middle = ray.direction.dot(center - ray.origin);
  const Vec3 nearest = ray.origin - center + middle * ray.direction;
  const double half_chord2 = Square(radius) - nearest.squaredNorm();
  if (half_chord2 <= 0) return false;
  const double half_chord = std::sqrt(half_chord2);
  return ray.TryHit(middle - half_chord, (nearest - half_chord * ray.direction) / radius, 0);
}

bool CastOnGeometry(const Geometry& geometry, const Vec3& origin, const Mat3& axes, Ray& ray) {
  const std::optional<Chord> chord = ChordThrough(
      geometry, axes.transpose() * (ray.origin - origin), axes.transpose() * ray.direction);
  return chord && ray.TryHit(chord->entry, axes * chord->entry_normal, 0);
}

}  // namespace rodasolo
