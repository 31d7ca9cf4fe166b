// Partitions bodies into islands, which are connected by contacts and can be solved separately.
#pragma once

#include <span>
#include <utility>
#include <vector>

namespace rodasolo {

using BodyPairs = std::vector<std::pair<int, int>>;  // Each has the lower index first.

class Islands {
 public:
  explicit Islands(int bodies) : roots_(bodies) {}

  // Groups the bodies in `chosen`, which is in ascending order, by union-find.
  void Group(std::span<const int> chosen, const BodyPairs& touching);

  int size() const { return static_cast<int>(starts_.size()) - 1; }
  // The bodies' indices, in ascending order.
  std::span<const int> Members(int island) const {
    return {order_.data() + starts_[island], order_.data() + starts_[island + 1]};
  }

 private:
  int RootOf(int body);

  std::vector<int> roots_;
  std::vector<int> order_;
  std::vector<int> starts_;
};

}  // namespace rodasolo
