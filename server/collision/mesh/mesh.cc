#include "collision/mesh/mesh.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "collision/manifold.h"

namespace rodasolo {
namespace {

bool HasArea(const Triangle& corners) {
  const Vec3 first = corners[1] - corners[0];
  const Vec3 second = corners[2] - corners[0];
  return first.cross(second).norm() > 1e-12 * (first.squaredNorm() + second.squaredNorm());
}

// A half-edge.
struct EdgeUse {
  std::pair<uint32_t, uint32_t> ends;  // The lower index first.
  uint32_t face;
  uint32_t side;
  uint32_t far_corner;

  bool operator<(const EdgeUse& other) const {
    return std::tie(ends, face) < std::tie(other.ends, other.face);
  }
};

Vec3 NormalOf(const Triangle& corners) {
  return (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalized();
}

// Whether a point of the triangle's plane is inside it, to within `tolerance` (m).
bool IsWithin(const Triangle& corners, const Vec3& normal, const Vec3& point, double tolerance) {
  for (size_t side = 0; side < 3; ++side) {
    const Vec3 along = corners[(side + 1) % 3] - corners[side];
    const double outside = along.cross(normal).dot(point - corners[side]);
    if (outside > 0 && Square(outside) > Square(tolerance) * along.squaredNorm()) return false;
  }
  return true;
}

// m along a line to where it meets the triangle; infinite if it does not.
double DistanceTo(const Triangle& corners, const Vec3& origin, const Vec3& direction,
                  double tolerance) {
  const Vec3 normal = NormalOf(corners);
  const double closing = normal.dot(direction);
  if (std::abs(closing) < 1e-12) return kInfinity;
  const double distance = normal.dot(corners[0] - origin) / closing;
  return IsWithin(corners, normal, origin + distance * direction, tolerance) ? distance : kInfinity;
}

// A shape that dips into the top of a step is also far behind the plane of the step's riser. That
// is a ghost contact: resolving the shallower one resolves it too.
bool IsResolvedBy(const Ground& deep, const Ground& other, const Shape& shape) {
  const double other_gap = -shape.Support(-other.normal) - other.normal.dot(other.point);
  const double deeper_by = other_gap - deep.gap;
  if (deeper_by < 1e-9) return false;
  const double tolerance = deep.normal.dot(other.normal) < 0.9 ? deeper_by / 4 : 1e-12;
  const Vec3 apart = deep.point - other.point;
  return other.normal.dot(apart) < tolerance && -deep.normal.dot(apart) < tolerance;
}

// Whether the edge runs on under the ground beyond an end: one of the `next` edges there follows it
// and bends outwards. `onward` is its direction at that end, and `outward` its mean normal.
bool RunsUnderGround(const Vec3& onward, const Vec3& outward, std::span<const Vec3> next) {
  return std::ranges::any_of(next, [&](const Vec3& edge) {
    const Vec3 aside = onward.cross(outward);
    const double rise = outward.dot(edge);
    return onward.dot(edge) > rise && rise > std::abs(aside.dot(edge)) + 1e-10;
  });
}

// touches(contact) says whether the shape itself reaches a penetrating contact's surface.
template <typename Touches>
void DropGhostContacts(size_t first, NarrowPhase& narrow, const Touches& touches) {
  const Shape& shape = narrow.shape();
  const std::span<Ground> found = std::span(narrow.contacts()).subspan(first);
  std::sort(found.begin(), found.end(), IsNearer);
  size_t kept = 0;
  for (size_t i = 0; i < found.size(); ++i) {
    const Ground& contact = found[i];
    // A solid at rest is a little way into all its supports, and needs each of them. Nor does a
    // wall resolve the floor's contact.
    const bool is_resting = narrow.is_solid() && contact.gap > -kFlush * shape.radius();
    const auto resolves = [&](const Ground& other) {
      const bool is_support = is_resting && (contact.normal.dot(other.normal) > 0.2 ||
                                             contact.normal.z() > other.normal.z() + 0.5);
      return !is_support && IsResolvedBy(contact, other, shape);
    };
    // A support point other than the deepest may be behind a face that the shape does not touch.
    const auto is_parallel = [&](const Ground& deeper) {
      return deeper.normal.dot(contact.normal) > 0.9;
    };
    const bool is_real =
        contact.gap >= 0 ||
        (std::ranges::none_of(found.subspan(i + 1), resolves) &&
         (touches(contact) || std::ranges::any_of(found.first(kept), is_parallel)));
    if (is_real) found[kept++] = contact;
  }
  narrow.contacts().resize(first + kept);
}

// What the shape and its margin cover, in the mesh's frame.
Bounds RegionAround(const Vec3& center, const Mat3& axes, const NarrowPhase& narrow) {
  const Shape& shape = narrow.shape();
  Bounds region;
  for (int axis = 0; axis < 3; ++axis) {
    const double ahead = shape.Support(axes.col(axis));
    const double behind = shape.is_symmetric() ? ahead : shape.Support(-axes.col(axis));
    region.low[axis] = center[axis] - (behind + narrow.margin() + 1e-9);
    region.high[axis] = center[axis] + (ahead + narrow.margin() + 1e-9);
  }
  return region;
}

}  // namespace

TriangleMesh::TriangleMesh(std::span<const Triangle> triangles) {
  std::vector<std::pair<std::array<double, 3>, size_t>> corners;
  std::vector<Bvh::Item> items;
  for (const Triangle& triangle : triangles) {
    if (!HasArea(triangle)) continue;
    Bvh::Item item{.id = static_cast<uint32_t>(items.size())};
    for (const Vec3& corner : triangle) {
      corners.emplace_back(std::array{corner.x(), corner.y(), corner.z()}, corners.size());
      item.bounds.Extend({corner, corner});
    }
    items.push_back(item);
  }
  faces_.resize(items.size());
  tree_ = Bvh(std::move(items));

  std::sort(corners.begin(), corners.end());
  for (const auto& [position, index] : corners) {
    const Vec3 vertex(position[0], position[1], position[2]);
    const bool is_new = vertices_.empty() || vertex != vertices_.back();
    if (is_new) vertices_.push_back(vertex);
    faces_[index / 3].corners[index % 3] = static_cast<uint32_t>(vertices_.size() - 1);
    faces_[index / 3].owns_corner[index % 3] = is_new;
  }
  LinkEdges();
  LinkVertices();
}

void TriangleMesh::LinkEdges() {
  std::vector<EdgeUse> uses;
  uses.reserve(3 * faces_.size());
  for (uint32_t face = 0; face < faces_.size(); ++face) {
    const std::array<uint32_t, 3>& at = faces_[face].corners;
    for (uint32_t side = 0; side < 3; ++side) {
      uses.push_back({std::minmax(at[side], at[(side + 1) % 3]), face, side, at[(side + 2) % 3]});
    }
  }
  std::sort(uses.begin(), uses.end());

  for (size_t first = 0, end = 0; first < uses.size(); first = end) {
    while (end < uses.size() && uses[end].ends == uses[first].ends) ++end;
    is_closed_ = is_closed_ && (end - first) % 2 == 0;
    // At a non-manifold edge, the two faces at the widest angle enclose the rest.
    const auto widest_from = [&](size_t from) {
      std::pair<double, size_t> best(kInfinity, from);
      for (size_t other = first; other < std::min(end, first + 16); ++other) {
        const Edge edge =
            Edge::Between(vertices_[uses[from].ends.first], vertices_[uses[from].ends.second],
                          vertices_[uses[from].far_corner], vertices_[uses[other].far_corner]);
        best = std::min(best, {(edge.tangents[0] + edge.tangents[1]).norm(), other});
      }
      return best;
    };
    for (size_t use = first; use < end; ++use) {
      faces_[uses[use].face].across[uses[use].side] = uses[widest_from(use).second].far_corner;
    }
    const size_t owner = end - first > 2 ? widest_from(first).second : first;
    faces_[uses[owner].face].owns_edge[uses[owner].side] = widest_from(owner).first > 1e-10;
  }
}

void TriangleMesh::LinkVertices() {
  std::vector<std::pair<uint32_t, uint32_t>> links;
  links.reserve(6 * faces_.size());
  for (const Face& face : faces_) {
    for (size_t side = 0; side < 3; ++side) {
      links.emplace_back(face.corners[side], face.corners[(side + 1) % 3]);
      links.emplace_back(face.corners[(side + 1) % 3], face.corners[side]);
    }
  }
  std::sort(links.begin(), links.end());
  links.erase(std::unique(links.begin(), links.end()), links.end());
  first_edge_.assign(vertices_.size() + 1, 0);
  vertex_edges_.reserve(links.size());
  for (const auto& [from, to] : links) {
    vertex_edges_.emplace_back(vertices_[to] - vertices_[from]);
    ++first_edge_[from + 1];
  }
  std::partial_sum(first_edge_.begin(), first_edge_.end(), first_edge_.begin());
}

Triangle TriangleMesh::CornersOf(uint32_t face) const {
  const std::array<uint32_t, 3>& at = faces_[face].corners;
  return {vertices_[at[0]], vertices_[at[1]], vertices_[at[2]]};
}

std::span<const Vec3> TriangleMesh::EdgesAt(uint32_t vertex) const {
  const uint32_t first = first_edge_[vertex];
  return std::span(vertex_edges_).subspan(first, first_edge_[vertex + 1] - first);
}

void TriangleMesh::Collide(const Vec3& origin, const Mat3& axes, NarrowPhase& narrow) const {
  const Vec3 center = axes.transpose() * (narrow.center() - origin);
  const Bounds region = RegionAround(center, axes, narrow);
  const size_t first = narrow.contacts().size();
  tree_.Query(
      center,
      [&](const Bounds& bounds) {
        return bounds.Intersects(region) && !narrow.Culls(axes * bounds.OffsetFrom(center));
      },
      [&](uint32_t face) { CollideFace(face, center, axes, narrow); });
  DropGhostContacts(first, narrow, [&](const Ground& contact) {
    const Shape& shape = narrow.shape();
    const double outside = shape.ClosestPoint(contact.point).gap;
    if (shape.is_symmetric()) return outside < 1e-9;
    // A hull's sharp corner may enter at a slant, beside the contact's point.
    if (outside < 0.01 * shape.radius()) return true;
    const Vec3 tip = contact.point + contact.gap * contact.normal;
    Ray ray{.origin = narrow.center(), .direction = tip.normalized(), .end = tip.norm()};
    return Cast(origin, axes, ray);
  });
}

void TriangleMesh::CollideFace(uint32_t index, const Vec3& center, const Mat3& axes,
                               NarrowPhase& narrow) const {
  const Face& face = faces_[index];
  const auto position = [&](uint32_t vertex) { return Vec3(axes * (vertices_[vertex] - center)); };
  const Triangle corners = {position(face.corners[0]), position(face.corners[1]),
                            position(face.corners[2])};
  narrow.TrackNearest(corners[0]);
  const Vec3 winding_normal = NormalOf(corners);
  const Vec3 normal = winding_normal.dot(corners[0]) > 0 ? Vec3(-winding_normal) : winding_normal;
  const Shape& shape = narrow.shape();

  // A solid's corner that is flush with a block's edge does not meet the block's side from within.
  // The top of the block lies between that side and the solid's centre.
  const auto is_hidden = [&](const ShapeContact& contact) {
    const double flush = kFlush * shape.radius();
    if (!narrow.is_solid() || std::abs(contact.gap) > flush) return false;
    const Vec3 foot = narrow.OnGround(contact);
    const Vec3 inward = (corners[0] + corners[1] + corners[2]) / 3 - foot;
    const Vec3 target = foot + 4 * flush * inward.normalized();
    Ray ray{.origin = narrow.center(),
            .direction = target.normalized(),
            .end = (1 - 1e-6) * target.norm()};
    return Cast(narrow.center() - axes * center, axes, ray);
  };

  const SupportPoints support = shape.SupportPointsOn(normal);
  for (int i = 0; i < support.count; ++i) {
    const ShapeContact contact{support.points[i], normal,
                               normal.dot(support.points[i] - corners[0]), support.parts[i]};
    if (contact.gap > narrow.margin()) {
      if (i == 0) return;  // Its edges and corners are no nearer than its plane.
      continue;
    }
    bool within = true;
    bool border = false;
    for (size_t side = 0; side < 3 && within; ++side) {
      const Vec3 outward =
          (corners[(side + 1) % 3] - corners[side]).cross(winding_normal).normalized();
      const double past = outward.dot(contact.on_shape - corners[side]);
      if (past < -kFlush * shape.radius()) continue;
      const Vec3 next = position(face.across[side]) - corners[side];
      const double rise = normal.dot(next) / std::hypot(normal.dot(next), outward.dot(next));
      // From just under a valley's bottom, a point falls outside both its faces.
      const bool in_valley = rise > 0 && contact.gap < 0 && contact.gap > -0.02 * shape.radius();
      within = past <= 1e-9 - (in_valley ? rise * contact.gap : 0) ||
               (narrow.is_solid() && rise > 1e-6 && outward.dot(next) > 0 &&
                past < narrow.Extension() && contact.gap > -kFlush * shape.radius());
      const bool continues = outward.dot(next) > 0 && rise > -0.1;
      border = border || (!continues && narrow.IsAtBorder(past, outward));
    }
    narrow.SetFeature(border ? FeatureKind::kBorder : FeatureKind::kFace, index);
    if (within && !(border && is_hidden(contact))) narrow.Add(contact);
  }

  for (uint32_t side = 0; side < 3; ++side) {
    if (face.owns_edge[side]) {
      narrow.SetFeature(FeatureKind::kEdge, uint64_t{3} * index + side);
      Edge edge = Edge::Between(corners[side], corners[(side + 1) % 3], corners[(side + 2) % 3],
                                position(face.across[side]));
      for (uint32_t end = 0; end < 2 && narrow.is_solid(); ++end) {
        const Vec3 outward = -(edge.tangents[0] + edge.tangents[1]).normalized();
        if (RunsUnderGround(axes.transpose() * edge.direction * (end == 0 ? -1 : 1),
                            axes.transpose() * outward, EdgesAt(face.corners[(side + end) % 3]))) {
          edge.extensions[end] = narrow.Extension();
        }
      }
      shape.CollideEdge(edge, narrow);
    }
    if (!face.owns_corner[side]) continue;
    narrow.SetFeature(FeatureKind::kVertex, face.corners[side]);
    narrow.CollideVertex(corners[side], axes, EdgesAt(face.corners[side]));
  }
}

bool TriangleMesh::Overlaps(const Vec3& origin, const Mat3& axes, double depth,
                            NarrowPhase& narrow) const {
  const Shape& shape = narrow.shape();
  const size_t first = narrow.contacts().size();
  Collide(origin, axes, narrow);
  const std::span<const Ground> found = std::span(narrow.contacts()).subspan(first);
  if (std::ranges::any_of(found, [&](const Ground& at) { return at.gap < -depth; })) return true;

  // From a centre that is inside, contacts push inwards, and the way out is the other way.
  const Vec3 center = axes.transpose() * (narrow.center() - origin);
  const auto is_way_out = [&](const Ground& at) {
    return shape.Support(at.normal) + shape.Support(-at.normal) + at.gap <= depth;
  };
  if (is_closed_ && Contains(center) && std::ranges::none_of(found, is_way_out)) return true;

  // A deep overlap may give no contact: the mesh is buried in the shape, or the shape pierces it.
  const Bounds region = RegionAround(center, axes, narrow);
  const auto is_pierced = [&](const Triangle& corners) {
    const Vec3 winding_normal = NormalOf(corners);
    const double height = winding_normal.dot(center - corners[0]);
    const Vec3 normal = axes * winding_normal * std::copysign(1.0, height);
    const Vec3 tip = shape.SupportPointsOn(normal).points[0];
    Ray ray{.origin = narrow.center(), .direction = tip.normalized(), .end = tip.norm()};
    return std::abs(height) + normal.dot(tip) < -depth &&
           IsWithin(corners, winding_normal, center + axes.transpose() * tip, 1e-9) &&
           Cast(origin, axes, ray) && ray.normal.dot(normal) > 0.9;
  };
  bool is_buried = false;
  tree_.Query(
      center, [&](const Bounds& bounds) { return !is_buried && bounds.Intersects(region); },
      [&](uint32_t face) {
        const Triangle corners = CornersOf(face);
        is_buried = is_pierced(corners);
        for (size_t side = 0; side < 3 && !is_buried; ++side) {
          const Vec3 start = corners[side] - center;
          const Vec3 along = corners[(side + 1) % 3] - corners[side];
          const double t = std::clamp(-start.dot(along) / along.squaredNorm(), 0.0, 1.0);
          is_buried = shape.ClosestPoint(axes * (start + t * along)).gap < -depth;
        }
      });
  return is_buried;
}

bool TriangleMesh::Cast(const Vec3& origin, const Mat3& axes, Ray& ray) const {
  const Vec3 from = axes.transpose() * (ray.origin - origin);
  const Vec3 direction = axes.transpose() * ray.direction;
  bool hit = false;
  tree_.Query(
      from,
      [&](const Bounds& bounds) { return bounds.Intersects(from, direction, ray.start, ray.end); },
      [&](uint32_t face) {
        const Triangle corners = CornersOf(face);
        const double distance = DistanceTo(corners, from, direction, 1e-9);
        if (distance >= ray.end) return;
        const Vec3 normal = axes * NormalOf(corners);
        hit |= ray.TryHit(distance, normal.dot(ray.direction) > 0 ? Vec3(-normal) : normal, face);
      });
  return hit;
}

bool TriangleMesh::Contains(const Vec3& point) const {
  // Counts crossings, along an odd direction that hits no edge of a regular mesh.
  const Vec3 direction = Vec3(0.2718281828, 0.3141592654, 0.9096232).normalized();
  bool inside = false;
  tree_.Query(
      point,
      [&](const Bounds& bounds) { return bounds.Intersects(point, direction, 0, kInfinity); },
      [&](uint32_t face) {
        const double distance = DistanceTo(CornersOf(face), point, direction, 0);
        if (distance > 0 && distance < kInfinity) inside = !inside;
      });
  return inside;
}

}  // namespace rodasolo
