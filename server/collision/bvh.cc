#include "collision/bvh.h"

#include <algorithm>
#include <utility>

namespace rodasolo {

bool Bounds::Intersects(const Vec3& origin, const Vec3& direction, double start, double end) const {
  constexpr double kSkin = 1e-9;  // m; so that no ray slips between two boxes.
  for (int axis = 0; axis < 3; ++axis) {
    const double first = low[axis] - kSkin - origin[axis];
    const double last = high[axis] + kSkin - origin[axis];
    if (direction[axis] != 0) {
      start = std::max(start, (direction[axis] > 0 ? first : last) / direction[axis]);
      end = std::min(end, (direction[axis] > 0 ? last : first) / direction[axis]);
    } else if (first > 0 || last < 0) {
      return false;
    }
  }
  return start <= end;
}

Bvh::Bvh(std::vector<Item> items) {
  nodes_.reserve(2 * items.size());
  if (!items.empty()) Build(items);
}

void Bvh::Build(std::span<Item> items) {
  Node node{.link = items[0].id};
  Bounds middles;
  for (const Item& item : items) {
    node.bounds.Extend(item.bounds);
    const Vec3 middle = item.bounds.low + item.bounds.high;
    middles.Extend({middle, middle});
  }
  if (items.size() > 1) (middles.high - middles.low).maxCoeff(&node.axis);
  const size_t index = nodes_.size();
  nodes_.push_back(node);
  if (node.axis < 0) return;

  // The id breaks ties, so that every standard library builds the same tree.
  const size_t half = items.size() / 2;
  std::ranges::nth_element(
      items, items.begin() + static_cast<ptrdiff_t>(half), {}, [&](const Item& item) {
        return std::pair(item.bounds.low[node.axis] + item.bounds.high[node.axis], item.id);
      });
  Build(items.first(half));
  nodes_[index].link = static_cast<uint32_t>(nodes_.size());
  Build(items.subspan(half));
}

}  // namespace rodasolo
