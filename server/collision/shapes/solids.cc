#include "collision/shapes/solids.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rodasolo {
namespace {

// Face 2·axis is on the negative side of that axis, and the next on the positive.
class BoxProber {
 public:
  BoxProber(const OrientedBox& box, Search& search)
      : box_(box), search_(search), center_(box.center - search.center()) {}

  void Probe() {
    for (int face = 0; face < 6; ++face) {
      if (Normal(face).dot(center_) <= 0) Separate(Normal(face));
    }
    const double reach = search_.reach();
    if (gap_ > reach) return;
    GroundList& found = search_.found();
    const auto first = std::ssize(found);

    // Even contacts beyond reach help to tell which of the others are false.
    search_.set_reach(kInfinity);
    ProbeFeatures();
    search_.set_reach(reach);
    for (auto at = found.begin() + first; at != found.end(); ++at) Separate(at->normal);

    // Both are convex, so no true contact is deeper than the shortest way apart.
    const auto is_unwanted = [&](const Ground& at) {
      return at.gap < gap_ - 1e-9 || at.gap > reach;
    };
    found.erase(std::remove_if(found.begin() + first, found.end(), is_unwanted), found.end());
    const auto is_deepest = [&](const Ground& at) { return at.gap < 0; };
    if (gap_ < -1e-9 && std::none_of(found.begin() + first, found.end(), is_deepest)) {
      search_.Enter(FeatureKind::kFace, 6);
      search_.Add({search_.shape().FeetOn(normal_).points[0], normal_, gap_});
    }
  }

 private:
  Vec3 Normal(int face) const { return box_.axes.col(face / 2) * (face % 2 == 0 ? -1.0 : 1.0); }
  Vec3 Arm(int face) const { return Normal(face) * box_.half_size[face / 2]; }
  Vec3 FacePoint(int face) const { return center_ + Arm(face); }

  // Keeps the direction along which the two are furthest apart.
  void Separate(const Vec3& normal) {
    const double gap = -search_.shape().Extent(normal) - normal.dot(center_) -
                       (box_.axes.transpose() * normal).cwiseAbs().dot(box_.half_size);
    if (gap <= gap_) return;
    gap_ = gap;
    normal_ = normal;
  }

  void ProbeFeatures() {
    // The face that is furthest from the shape usually carries all of it.
    int best = 0;
    (box_.axes.transpose() * normal_).cwiseAbs().maxCoeff(&best);
    best = 2 * best + (normal_.dot(box_.axes.col(best)) > 0 ? 1 : 0);
    std::array<unsigned, 6> past{};
    past[best] = ProbeFace(best);
    if (past[best] == 0) return;
    for (int face = 0; face < 6; ++face) {
      if (face != best) past[face] = ProbeFace(face);
    }
    for (int first = 0; first < 4; ++first) {
      for (int second = (first | 1) + 1; second < 6; ++second) {
        if ((past[first] >> second & past[second] >> first & 1) != 0) ProbeEdge(first, second);
      }
    }
    for (int corner = 0; corner < 8; ++corner) ProbeCorner(corner);
  }

  // Returns a bit for each adjoining face that a foot falls past. Only an edge that is passed from
  // both its faces can be the nearest thing.
  unsigned ProbeFace(int face) {
    const Vec3 normal = Normal(face);
    const Feet feet = search_.shape().FeetOn(normal);

    unsigned past = 0;
    for (int i = 0; i < feet.count; ++i) {
      const Vec3 local = box_.axes.transpose() * (feet.points[i] - center_);
      double outside = -kInfinity;
      bool brink = false;
      for (const int axis : {(face / 2 + 1) % 3, (face / 2 + 2) % 3}) {
        const double beyond = std::abs(local[axis]) - box_.half_size[axis];
        const int side = 2 * axis + (local[axis] > 0 ? 1 : 0);
        if (beyond > -1e-9) past |= 1U << side;
        brink = brink || search_.IsAtBrink(beyond, Normal(side));
        outside = std::max(outside, beyond);
      }
      if (outside > 1e-9) continue;
      search_.Enter(brink ? FeatureKind::kBrink : FeatureKind::kFace, face);
      search_.Add(
          {feet.points[i], normal, normal.dot(feet.points[i] - FacePoint(face)), feet.parts[i]});
    }
    return past;
  }

  void ProbeEdge(int first, int second) {
    const int axis = 3 - first / 2 - second / 2;
    search_.Enter(FeatureKind::kEdge, 6 * first + second);
    search_.shape().MeetEdge({.start = FacePoint(first) + Arm(second) + Arm(2 * axis),
                              .direction = box_.axes.col(axis),
                              .length = 2 * box_.half_size[axis],
                              .wings = {-Normal(first), -Normal(second)}},
                             search_);
  }

  void ProbeCorner(int corner) {
    const std::array<int, 3> faces = {corner & 1, 2 + (corner >> 1 & 1), 4 + (corner >> 2)};
    const Touch touch =
        search_.shape().Nearest(FacePoint(faces[0]) + Arm(faces[1]) + Arm(faces[2]));
    const std::array<Vec3, 3> spokes = {-Normal(faces[0]), -Normal(faces[1]), -Normal(faces[2])};
    search_.Enter(FeatureKind::kVertex, corner);
    search_.OfferVertex(touch, touch.normal, spokes);
  }

  const OrientedBox& box_;
  Search& search_;
  Vec3 center_;  // m from the shape's.
  double gap_ = -kInfinity;
  Vec3 normal_ = Vec3::UnitZ();
};

}  // namespace

void ProbePlane(const GroundPlane& plane, Search& search) {
  const double height = plane.normal.dot(search.center() - plane.point);
  search.Sight(height * plane.normal);
  if (height - search.shape().Extent(plane.normal) > search.reach()) return;
  const Feet feet = search.shape().FeetOn(plane.normal);
  search.Enter(FeatureKind::kFace, 0);
  for (int i = 0; i < feet.count; ++i) {
    const double gap = height + plane.normal.dot(feet.points[i]);
    if (gap <= search.reach()) search.Add({feet.points[i], plane.normal, gap, feet.parts[i]});
  }
}

void ProbeSolidBox(const OrientedBox& box, Search& search) { BoxProber(box, search).Probe(); }

void ProbeBall(const Vec3& center, double radius, Search& search) {
  Touch touch = search.shape().Nearest(center - search.center());
  touch.gap -= radius;
  search.Enter(FeatureKind::kVertex, 0);
  if (touch.gap <= search.reach()) search.Add(touch);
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
        ray.Offer(distance, side * box.axes.col(axis), 2 * axis + (side > 0 ? 1 : 0))) {
      return true;
    }
  }
  return false;
}

bool CastOnBall(const Vec3& center, double radius, Ray& ray) {
  const double middle = ray.direction.dot(center - ray.origin);
  const Vec3 nearest = ray.origin - center + middle * ray.direction;
  const double half_chord2 = Square(radius) - nearest.squaredNorm();
  if (half_chord2 <= 0) return false;
  const double half_chord = std::sqrt(half_chord2);
  return ray.Offer(middle - half_chord, (nearest - half_chord * ray.direction) / radius, 0);
}

}  // namespace rodasolo
