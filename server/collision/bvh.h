// A tree of axis-aligned boxes over things that never move: a mesh's triangles, or fixed bodies.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/math.h"

namespace rodasolo {

struct Bounds {
  void Hold(const Bounds& other) {
    low = low.cwiseMin(other.low);
    high = high.cwiseMax(other.high);
  }

  // m from a point to the nearest one inside.
  Vec3 From(const Vec3& point) const { return point.cwiseMax(low).cwiseMin(high) - point; }

  bool Meets(const Bounds& other) const {
    return (low - other.high).cwiseMax(other.low - high).maxCoeff() <= 0;
  }

  // Whether origin + t · direction is inside for some t from `start` to `end`.
  bool Meets(const Vec3& origin, const Vec3& direction, double start, double end) const;

  Vec3 low = Vec3::Constant(kInfinity);    // m.
  Vec3 high = Vec3::Constant(-kInfinity);  // m.
};

class Bvh {
 public:
  struct Item {
    Bounds bounds;
    uint32_t id = 0;
  };

  Bvh() = default;
  explicit Bvh(std::vector<Item> items);

  Bounds bounds() const { return nodes_.empty() ? Bounds() : nodes_[0].bounds; }

  // Calls visit(id) for each item whose bounds pass wanted(bounds), as those of all its ancestors
  // do. Items near `point` tend to come first, so that `wanted` can grow stricter as it goes.
  template <typename Wanted, typename Visit>
  void Query(const Vec3& point, const Wanted& wanted, const Visit& visit) const {
    if (!nodes_.empty()) QueryNode(0, point, wanted, visit);
  }

 private:
  // An inner node's first child follows it.
  struct Node {
    Bounds bounds;
    uint32_t link = 0;  // A leaf's id, or an inner node's second child.
    int axis = -1;      // Along which the second child lies beyond the first; -1 in a leaf.
  };

  void Grow(std::span<Item> items);

  template <typename Wanted, typename Visit>
  void QueryNode(uint32_t index, const Vec3& point, const Wanted& wanted,
                 const Visit& visit) const {
    const Node& node = nodes_[index];
    if (!wanted(node.bounds)) return;
    if (node.axis < 0) {
      visit(node.link);
      return;
    }
    const bool beyond = point[node.axis] > nodes_[index + 1].bounds.high[node.axis];
    QueryNode(beyond ? node.link : index + 1, point, wanted, visit);
    QueryNode(beyond ? index + 1 : node.link, point, wanted, visit);
  }

  std::vector<Node> nodes_;
};

}  // namespace rodasolo
