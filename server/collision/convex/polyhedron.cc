#include "collision/convex/polyhedron.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace rodasolo {
namespace {

// A corner that is steeper than this above the lowest one is not the next to touch.
constexpr double kMaxRockingSlope = 0.3;

// Of the hull's radius; a corner this near a face's plane is on that face.
constexpr double kOnFace = 2e-5;

int FaceOfTriangle(const HullGeometry& hull, const std::array<uint32_t, 3>& triangle) {
  const auto deviation = [&](const HullGeometry::Plane& plane) {
    double lowest = kInfinity;
    for (const uint32_t index : triangle) {
      lowest = std::min(lowest, plane.normal.dot(hull.mesh().vertices[index]));
    }
    return plane.offset - lowest;
  };
  return static_cast<int>(std::ranges::min_element(hull.planes(), {}, deviation) -
                          hull.planes().begin());
}

void SortAnticlockwise(const std::vector<Vec3>& corners, Polyhedron::Face& face) {
  std::vector<int>& outline = face.outline;
  std::ranges::sort(outline);
  outline.erase(std::unique(outline.begin(), outline.end()), outline.end());
  Vec3 middle = Vec3::Zero();
  for (const int corner : outline) middle += corners[corner] / static_cast<double>(outline.size());
  const Vec3 x = face.normal.unitOrthogonal();
  const Vec3 y = face.normal.cross(x);
  std::ranges::sort(outline, {}, [&](int corner) {
    const Vec3 arm = corners[corner] - middle;
    return std::pair(std::atan2(y.dot(arm), x.dot(arm)), corner);
  });
}

// Removes the corner that cuts off the least area, until few enough are left (Visvalingam-Whyatt).
std::vector<int> SimplifyOutline(const std::vector<Vec3>& corners, std::vector<int> outline,
                                 size_t limit) {
  while (outline.size() > limit) {
    const size_t count = outline.size();
    std::pair<double, size_t> least(kInfinity, 0);
    for (size_t i = 0; i < count; ++i) {
      const Vec3& at = corners[outline[i]];
      const Vec3 ahead = corners[outline[(i + 1) % count]] - at;
      const Vec3 behind = corners[outline[(i + count - 1) % count]] - at;
      least = std::min(least, {ahead.cross(behind).squaredNorm(), i});
    }
    outline.erase(outline.begin() + static_cast<ptrdiff_t>(least.second));
  }
  return outline;
}

}  // namespace

Polyhedron::Polyhedron(const HullGeometry& hull) {
  for (const auto& [normal, offset] : hull.planes()) faces_.push_back({normal, offset});

  // The face on the left of each half-edge, by the positions of its ends.
  using Position = std::array<double, 3>;
  std::map<std::pair<Position, Position>, int> half_edges;
  const auto position_of = [&](uint32_t index) {
    const Vec3& vertex = hull.mesh().vertices[index];
    return Position{vertex.x(), vertex.y(), vertex.z()};
  };
  for (const std::array<uint32_t, 3>& triangle : hull.mesh().triangles) {
    const int face = FaceOfTriangle(hull, triangle);
    for (size_t side = 0; side < 3; ++side) {
      half_edges[{position_of(triangle[side]), position_of(triangle[(side + 1) % 3])}] = face;
    }
  }

  std::map<Position, int> corner_indices;
  const auto corner_at = [&](const Position& at) {
    const auto [entry, is_new] = corner_indices.try_emplace(at, static_cast<int>(corners_.size()));
    if (is_new) corners_.emplace_back(at[0], at[1], at[2]);
    return entry->second;
  };
  for (const auto& [ends, face] : half_edges) {
    const auto twin = half_edges.find({ends.second, ends.first});
    const bool has_twin = twin != half_edges.end();
    if (has_twin && (twin->second == face || ends.second < ends.first)) continue;
    Edge edge{.corners = {corner_at(ends.first), corner_at(ends.second)},
              .faces = {face, has_twin ? twin->second : face}};
    const Vec3 along = corners_[edge.corners[1]] - corners_[edge.corners[0]];
    edge.middle = corners_[edge.corners[0]] + along / 2;
    edge.direction = along.normalized();
    edge.half_length = along.norm() / 2;
    edges_at_.resize(corners_.size());
    for (const int corner : edge.corners) {
      edges_at_[corner].push_back(static_cast<int>(edges_.size()));
      for (const int side : edge.faces) faces_[side].outline.push_back(corner);
    }
    edges_.push_back(edge);
  }

  for (Face& face : faces_) {
    SortAnticlockwise(corners_, face);
    face.outline = SimplifyOutline(corners_, face.outline, kMaxOutline);
    face.supports = SimplifyOutline(corners_, face.outline, kMaxSupports);
  }
  for (const Vec3& corner : corners_) {
    bounds_.extend(corner);
    radius_ = std::max(radius_, corner.norm());
  }
}

int Polyhedron::FurthestCorner(const Vec3& direction) const {
  int furthest = 0;
  double most = -kInfinity;
  for (int i = 0; i < std::ssize(corners_); ++i) {
    const double height = corners_[i].dot(direction);
    if (height > most) {
      most = height;
      furthest = i;
    }
  }
  return furthest;
}

Polyhedron::Features Polyhedron::FeaturesToward(const Vec3& direction) const {
  Features features{.corner = FurthestCorner(direction)};
  features.edge = &edges_[*std::ranges::min_element(edges_at_[features.corner], {}, [&](int edge) {
    return std::abs(edges_[edge].direction.dot(direction));
  })];
  const Face& first = faces_[features.edge->faces[0]];
  const Face& second = faces_[features.edge->faces[1]];
  const Face& face = first.normal.dot(direction) >= second.normal.dot(direction) ? first : second;
  features.face = &face;

  const Vec3& furthest = corners_[features.corner];
  std::array<double, 2> rises = {kInfinity, kInfinity};
  for (int i = 0; i < std::ssize(corners_); ++i) {
    const Vec3 apart = furthest - corners_[i];
    const double rise = apart.dot(direction);
    if (rise >= rises[1] || Square(rise) >= Square(kMaxRockingSlope) * apart.squaredNorm() ||
        face.offset - face.normal.dot(corners_[i]) < kOnFace * radius_) {
      continue;
    }
    rises[1] = rise;
    features.next[1] = i;
    if (rises[1] < rises[0]) {
      std::swap(rises[0], rises[1]);
      std::swap(features.next[0], features.next[1]);
    }
  }
  return features;
}

bool Polyhedron::IsFurthest(int corner, const Vec3& direction) const {
  const double limit = corners_[corner].dot(direction) + 1e-9;
  const auto is_within = [&](int other) { return corners_[other].dot(direction) < limit; };
  // Its neighbours reject nearly every corner, without a pass over them all.
  return std::ranges::all_of(
             edges_at_[corner],
             [&](int edge) { return std::ranges::all_of(edges_[edge].corners, is_within); }) &&
         is_within(FurthestCorner(direction));
}

SurfaceDistance Polyhedron::DistanceTo(const Vec3& point) const {
  SurfaceDistance nearest{-kInfinity, Vec3::UnitZ()};
  for (const Face& face : faces_) {
    const double distance = face.normal.dot(point) - face.offset;
    if (distance > nearest.distance) nearest = {distance, face.normal};
  }
  const Vec3 foot = point - nearest.distance * nearest.normal;
  const auto holds_foot = [&](const Face& face) {
    return face.normal.dot(foot) <= face.offset + 1e-12;
  };
  if (nearest.distance <= 1e-12 || std::ranges::all_of(faces_, holds_foot)) return nearest;

  Vec3 shortest = Vec3::Constant(kInfinity);
  for (const Edge& edge : edges_) {
    Vec3 apart = point - edge.middle;
    apart -=
        edge.direction * std::clamp(edge.direction.dot(apart), -edge.half_length, edge.half_length);
    if (apart.squaredNorm() < shortest.squaredNorm()) shortest = apart;
  }
  return {shortest.norm(), shortest.normalized()};
}

}  // namespace rodasolo
