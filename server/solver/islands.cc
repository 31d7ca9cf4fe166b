#include "solver/islands.h"

#include <algorithm>

namespace rodasolo {

int Islands::RootOf(int body) {
  while (roots_[body] != body) body = roots_[body] = roots_[roots_[body]];
  return body;
}

void Islands::Group(std::span<const int> chosen, const BodyPairs& touching) {
  const int count = static_cast<int>(chosen.size());
  order_.assign(chosen.begin(), chosen.end());
  for (const int i : chosen) roots_[i] = i;
  if (!touching.empty()) {
    for (const auto& [a, b] : touching) {
      const int root = RootOf(a);
      roots_[RootOf(b)] = root;
    }
    for (const int i : chosen) roots_[i] = RootOf(i);
    std::ranges::sort(order_, {}, [this](int i) { return std::pair(roots_[i], i); });
  }
  starts_.clear();
  for (int i = 0; i < count; ++i) {
    if (i == 0 || roots_[order_[i]] != roots_[order_[i - 1]]) starts_.push_back(i);
  }
  starts_.push_back(count);
}

}  // namespace rodasolo
