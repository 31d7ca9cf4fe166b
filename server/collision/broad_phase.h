// The broad phase: sweep and prune over bounding spheres.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "base/math.h"

namespace rodasolo {

class BroadPhase {
 public:
  void Clear() {
    spheres_.clear();
    bounds_.setEmpty();
  }

  // Add bodies in ascending order of id. The centre and the radius are in m.
  void Add(int id, const Vec3& center, double radius) {
    spheres_.push_back({center, radius, id});
    bounds_.extend(center);
  }

  // Calls visit(lower id, higher id) for each overlapping pair, until it returns false. It sweeps
  // along x or y, whichever the spheres are spread further on.
  template <typename Visit>
  void ForEachPair(const Visit& visit) {
    const int axis = bounds_.sizes().y() > bounds_.sizes().x() ? 1 : 0;
    starts_.clear();
    for (int i = 0; i < std::ssize(spheres_); ++i) {
      starts_.emplace_back(spheres_[i].center[axis] - spheres_[i].radius, i);
    }
    std::ranges::sort(starts_);
    for (auto a = starts_.begin(); a != starts_.end(); ++a) {
      const Sphere& first = spheres_[a->second];
      for (auto b = a + 1; b != starts_.end() && b->first < a->first + 2 * first.radius; ++b) {
        const Sphere& second = spheres_[b->second];
        const double squared_distance = (first.center - second.center).squaredNorm();
        if (squared_distance > Square(first.radius + second.radius)) continue;
        if (!visit(std::min(first.id, second.id), std::max(first.id, second.id))) return;
      }
    }
  }

 private:
  struct Sphere {
    Vec3 center;
    double radius = 0;
    int id = 0;
  };

  std::vector<Sphere> spheres_;
  Eigen::AlignedBox3d bounds_;
  std::vector<std::pair<double, int>> starts_;  // m along the sweep axis, and the sphere's index.
};

}  // namespace rodasolo
