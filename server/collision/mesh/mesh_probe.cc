#include <algorithm>
#include <cmath>

#include "collision/manifold.h"
#include "collision/mesh/mesh.h"

namespace rodasolo {
namespace {

Vec3 NormalOf(const Triangle& corners) {
  return (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalized();
}

// Whether a point of the triangle's plane is within `margin` (m) of all its sides.
bool IsWithin(const Triangle& corners, const Vec3& normal, const Vec3& point, double margin) {
  for (size_t side = 0; side < 3; ++side) {
    const Vec3 along = corners[(side + 1) % 3] - corners[side];
    const double outside = along.cross(normal).dot(point - corners[side]);
    if (outside > 0 && Square(outside) > Square(margin) * along.squaredNorm()) return false;
  }
  return true;
}

// m along a line to where it meets the triangle; infinite if it does not.
double DistanceTo(const Triangle& corners, const Vec3& origin, const Vec3& direction,
                  double margin) {
  const Vec3 normal = NormalOf(corners);
  const double closing = normal.dot(direction);
  if (std::abs(closing) < 1e-12) return kInfinity;
  const double distance = normal.dot(corners[0] - origin) / closing;
  return IsWithin(corners, normal, origin + distance * direction, margin) ? distance : kInfinity;
}

// A shape that dips into the top of a step is also far inside the step's face, by that face's
// plane. Such a contact is false: clearing the other, shallower one clears it too.
bool IsClearedBy(const Ground& deep, const Ground& other, const Shape& shape) {
  const double other_gap = -shape.Extent(other.normal) - other.normal.dot(other.point);
  const double deeper_by = other_gap - deep.gap;
  if (deeper_by < 1e-9) return false;
  const double margin = deep.normal.dot(other.normal) < 0.9 ? deeper_by / 4 : 1e-12;
  const Vec3 apart = deep.point - other.point;
  return other.normal.dot(apart) < margin && -deep.normal.dot(apart) < margin;
}

void DropFalseDepths(size_t first, Search& search) {
  const Shape& shape = search.shape();
  const std::span<Ground> found = std::span(search.found()).subspan(first);
  std::sort(found.begin(), found.end(), IsNearer);
  size_t kept = 0;
  for (size_t i = 0; i < found.size(); ++i) {
    const Ground& contact = found[i];
    const auto clears = [&](const Ground& other) { return IsClearedBy(contact, other, shape); };
    // A foot that is not the foremost may be behind a face that the shape does not touch at all.
    const auto backs = [&](const Ground& deeper) {
      return deeper.normal.dot(contact.normal) > 0.9;
    };
    const bool real = contact.gap >= 0 || (std::ranges::none_of(found.subspan(i + 1), clears) &&
                                           (shape.Nearest(contact.point).gap < 1e-9 ||
                                            std::ranges::any_of(found.first(kept), backs)));
    if (real) found[kept++] = contact;
  }
  search.found().resize(first + kept);
}

}  // namespace

void TriangleMesh::Probe(const Vec3& origin, const Mat3& axes, Search& search) const {
  const Vec3 center = axes.transpose() * (search.center() - origin);
  Vec3 extent;
  for (int axis = 0; axis < 3; ++axis) {
    extent[axis] = search.shape().Extent(axes.col(axis)) + search.reach() + 1e-9;
  }
  const Bounds wanted{center - extent, center + extent};
  const size_t first = search.found().size();
  tree_.Query(
      center,
      [&](const Bounds& bounds) {
        return bounds.Meets(wanted) && !search.Excludes(axes * bounds.From(center));
      },
      [&](uint32_t face) { ProbeFace(face, center, axes, search); });
  DropFalseDepths(first, search);
}

void TriangleMesh::ProbeFace(uint32_t index, const Vec3& center, const Mat3& axes,
                             Search& search) const {
  const Face& face = faces_[index];
  const auto place = [&](uint32_t vertex) { return Vec3(axes * (vertices_[vertex] - center)); };
  const Triangle corners = {place(face.corners[0]), place(face.corners[1]), place(face.corners[2])};
  search.Sight(corners[0]);
  const Vec3 wound = NormalOf(corners);
  const Vec3 normal = wound.dot(corners[0]) > 0 ? Vec3(-wound) : wound;
  const Shape& shape = search.shape();

  const Feet feet = shape.FeetOn(normal);

  for (int i = 0; i < feet.count; ++i) {
    const Touch touch{feet.points[i], normal, normal.dot(feet.points[i] - corners[0]),
                      feet.parts[i]};
    if (touch.gap > search.reach()) {
      if (i == 0) return;  // Its edges and corners are no nearer than its plane.
      continue;
    }
    bool within = true;
    bool brink = false;
    for (size_t side = 0; side < 3 && within; ++side) {
      const Vec3 outward = (corners[(side + 1) % 3] - corners[side]).cross(wound).normalized();
      const double past = outward.dot(touch.on_shape - corners[side]);
      if (past < -kFlush * shape.radius()) continue;
      const Vec3 next = place(face.across[side]) - corners[side];
      const double rise = normal.dot(next) / std::hypot(normal.dot(next), outward.dot(next));
      // From just under a valley's bottom, a point falls outside both its faces.
      const bool in_valley = rise > 0 && touch.gap < 0 && touch.gap > -0.02 * shape.radius();
      within = past <= 1e-9 - (in_valley ? rise * touch.gap : 0);
      const bool goes_on = outward.dot(next) > 0 && rise > -0.1;
      brink = brink || (!goes_on && search.IsAtBrink(past, outward));
    }
    search.Enter(brink ? FeatureKind::kBrink : FeatureKind::kFace, index);
    if (within) search.Add(touch);
  }

  for (uint32_t side = 0; side < 3; ++side) {
    if (face.owns_edge[side]) {
      search.Enter(FeatureKind::kEdge, uint64_t{3} * index + side);
      shape.MeetEdge(Edge::Between(corners[side], corners[(side + 1) % 3], corners[(side + 2) % 3],
                                   place(face.across[side])),
                     search);
    }
    if (!face.owns_corner[side]) continue;
    if (const std::optional<Touch> touch = search.TouchOf(corners[side])) {
      const uint32_t vertex = face.corners[side];
      const uint32_t first = first_spoke_[vertex];
      search.Enter(FeatureKind::kVertex, vertex);
      search.OfferVertex(*touch, axes.transpose() * touch->normal,
                         std::span(spokes_).subspan(first, first_spoke_[vertex + 1] - first));
    }
  }
}

bool TriangleMesh::Cast(const Vec3& origin, const Mat3& axes, Ray& ray) const {
  const Vec3 from = axes.transpose() * (ray.origin - origin);
  const Vec3 direction = axes.transpose() * ray.direction;
  bool hit = false;
  tree_.Query(
      from, [&](const Bounds& bounds) { return bounds.Meets(from, direction, ray.start, ray.end); },
      [&](uint32_t face) {
        const Triangle corners = CornersOf(face);
        const double distance = DistanceTo(corners, from, direction, 1e-9);
        if (distance >= ray.end) return;
        const Vec3 normal = axes * NormalOf(corners);
        hit |= ray.Offer(distance, normal.dot(ray.direction) > 0 ? Vec3(-normal) : normal, face);
      });
  return hit;
}

bool TriangleMesh::Holds(const Vec3& point) const {
  // An odd direction, so that the ray runs through no edge of a regular mesh.
  const Vec3 direction = Vec3(0.2718281828, 0.3141592654, 0.9096232).normalized();
  bool inside = false;
  tree_.Query(
      point, [&](const Bounds& bounds) { return bounds.Meets(point, direction, 0, kInfinity); },
      [&](uint32_t face) {
        const double distance = DistanceTo(CornersOf(face), point, direction, 0);
        if (distance > 0 && distance < kInfinity) inside = !inside;
      });
  return inside;
}

}  // namespace rodasolo
