#include "collision/broad_phase.h"

#include <gtest/gtest.h>

#include <random>
#include <set>
#include <vector>

namespace rodasolo {
namespace {

TEST(BroadPhase, ItFindsEachOverlappingPairOnceAlongEitherAxis) {
  std::mt19937 random(1);
  const auto uniform = [&](double high) { return high * static_cast<double>(random()) / 0x1p32; };
  BroadPhase broad_phase;
  for (const Vec2& extent : {Vec2(30, 5), Vec2(5, 30)}) {
    broad_phase.Clear();
    std::vector<std::pair<Vec3, double>> spheres;
    std::multiset<std::pair<int, int>> expected;
    for (int id = 0; id < 200; ++id) {
      const Vec3 center{uniform(extent.x()), uniform(extent.y()), uniform(2)};
      const double radius = uniform(1);
      for (int other = 0; other < id; ++other) {
        if ((center - spheres[other].first).norm() <= radius + spheres[other].second)
          expected.emplace(other, id);
      }
      spheres.emplace_back(center, radius);
      broad_phase.Add(id, center, radius);
    }
    std::multiset<std::pair<int, int>> found;
    broad_phase.ForEachPair([&](int a, int b) {
      found.emplace(a, b);
      return true;
    });
    EXPECT_GT(expected.size(), 100);
    EXPECT_EQ(found, expected);
  }
}

}  // namespace
}  // namespace rodasolo
