#include "collision/mesh/mesh.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace rodasolo {
namespace {

bool HasArea(const Triangle& corners) {
  const Vec3 first = corners[1] - corners[0];
  const Vec3 second = corners[2] - corners[0];
  return first.cross(second).norm() > 1e-12 * (first.squaredNorm() + second.squaredNorm());
}

// One face's view of one of its edges.
struct EdgeUse {
  std::pair<uint32_t, uint32_t> ends;  // The lower index first.
  uint32_t face;
  uint32_t side;
  uint32_t far_corner;

  bool operator<(const EdgeUse& other) const {
    return std::tie(ends, face) < std::tie(other.ends, other.face);
  }
};

}  // namespace

TriangleMesh::TriangleMesh(std::span<const Triangle> triangles) {
  std::vector<std::pair<std::array<double, 3>, size_t>> corners;
  std::vector<Bvh::Item> items;
  for (const Triangle& triangle : triangles) {
    if (!HasArea(triangle)) continue;
    Bvh::Item item{.id = static_cast<uint32_t>(items.size())};
    for (const Vec3& corner : triangle) {
      corners.emplace_back(std::array{corner.x(), corner.y(), corner.z()}, corners.size());
      item.bounds.Hold({corner, corner});
    }
    items.push_back(item);
  }
  faces_.resize(items.size());
  tree_ = Bvh(std::move(items));

  std::sort(corners.begin(), corners.end());
  for (const auto& [place, index] : corners) {
    const Vec3 vertex(place[0], place[1], place[2]);
    const bool fresh = vertices_.empty() || vertex != vertices_.back();
    if (fresh) vertices_.push_back(vertex);
    faces_[index / 3].corners[index % 3] = static_cast<uint32_t>(vertices_.size() - 1);
    faces_[index / 3].owns_corner[index % 3] = fresh;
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
    // Where more than two faces meet, the two that are furthest apart shield the rest.
    const auto furthest_from = [&](size_t from) {
      std::pair<double, size_t> best(kInfinity, from);
      for (size_t other = first; other < std::min(end, first + 16); ++other) {
        const Edge edge =
            Edge::Between(vertices_[uses[from].ends.first], vertices_[uses[from].ends.second],
                          vertices_[uses[from].far_corner], vertices_[uses[other].far_corner]);
        best = std::min(best, {(edge.wings[0] + edge.wings[1]).norm(), other});
      }
      return best;
    };
    for (size_t use = first; use < end; ++use) {
      faces_[uses[use].face].across[uses[use].side] = uses[furthest_from(use).second].far_corner;
    }
    const size_t owner = end - first > 2 ? furthest_from(first).second : first;
    faces_[uses[owner].face].owns_edge[uses[owner].side] = furthest_from(owner).first > 1e-10;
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
  first_spoke_.assign(vertices_.size() + 1, 0);
  spokes_.reserve(links.size());
  for (const auto& [from, to] : links) {
    spokes_.emplace_back(vertices_[to] - vertices_[from]);
    ++first_spoke_[from + 1];
  }
  std::partial_sum(first_spoke_.begin(), first_spoke_.end(), first_spoke_.begin());
}

Triangle TriangleMesh::CornersOf(uint32_t face) const {
  const std::array<uint32_t, 3>& at = faces_[face].corners;
  return {vertices_[at[0]], vertices_[at[1]], vertices_[at[2]]};
}

}  // namespace rodasolo
