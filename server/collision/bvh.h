// A static bounding volume hierarchy (BVH) of axis-aligned boxes, built by median splits.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/math.h"

namespace rodasolo {

struct Bounds {
  void Extend(const Bounds& other) {
    low = low.cwiseMin(other.low);
    high = high.cwiseMax(other.high);
  }

  // m from a point to the closest point of the box.
  Vec3 OffsetFrom(const Vec3& point) const { return point.cwiseMax(low).cwiseMin(high) - point; }

  bool Intersects(const Bounds& other) const {
    return (low - other.high).cwiseMax(other.low - high).maxCoeff() <= 0;
  }

  // Slab test: whether origin + t · direction is inside for some t in [start, end].
  bool Intersects(const Vec3& origin, const Vec3& direction, double start, double end) const;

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

  // Calls visit(id) for each item whose bounds, and whose ancestors' bounds, pass `filter`. The
  // child nearer `point` goes first, so that the filter can tighten during the traversal.
  template <typename Filter, typename Visit>
  void Query(const Vec3& point, const Filter& filter, const Visit& visit) const {
    if (!nodes_.empty()) QueryNode(0, point, filter, visit);
  }

 private:
  // An inner node's first child follows it.
  struct Node {
    Bounds bounds;
    uint32_t link = 0;  // A leaf's id, or an inner node's second child.
    int axis = -1;      // The split axis; -1 in a leaf.
  };

  void Build(std::span<Item> items);

  template <typename Filter, typename Visit>
  void QueryNode(uint32_t index, const Vec3& point, const Filter& filter,
                 const Visit& visit) const {
    const Node& node = nodes_[index];
    if (!filter(node.bounds)) return;
    if (node.axis < 0) {
      visit(node.link);
      return;
    }
    const bool beyond = point[node.axis] > nodes_[index + 1].bounds.high[node.axis];
    QueryNode(beyond ? node.link : index + 1, point, filter, visit);
    QueryNode(beyond ? index + 1 : node.link, point, filter, visit);
  }

  std::vector<Node> nodes_;
};

}  // namespace rodasolo
