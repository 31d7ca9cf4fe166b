// The BVH against a linear scan of the same boxes.
#include "collision/bvh.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace rodasolo {
namespace {

class BvhOfRandomBoxes : public testing::TestWithParam<int> {
 protected:
  BvhOfRandomBoxes() {
    for (int id = 0; id < GetParam(); ++id) {
      // Every fifth is a copy, so that splits have ties.
      items_.push_back({id % 5 == 4 ? items_.back().bounds : AnyBox(1), static_cast<uint32_t>(id)});
    }
    tree_ = Bvh(items_);
  }

  Vec3 AnyPoint() {
    return Vec3::NullaryExpr([&] { return 10 * static_cast<double>(random_()) / 0x1p32; });
  }

  Bounds AnyBox(double max_size) {
    const Vec3 low = AnyPoint();
    return {low, low + AnyPoint() * (max_size / 10)};
  }

  // The tree, searched with `filter`, must give exactly the items that pass `exact`, once each.
  template <typename Filter, typename Exact>
  void ExpectSameAsScan(const Filter& filter, const Exact& exact) {
    std::vector<uint32_t> expected;
    for (const Bvh::Item& item : items_) {
      if (exact(item.bounds)) expected.push_back(item.id);
    }
    std::vector<uint32_t> found;
    tree_.Query(AnyPoint(), filter, [&](uint32_t id) { found.push_back(id); });
    std::ranges::sort(found);
    EXPECT_EQ(found, expected);
  }

  std::mt19937 random_{1};
  std::vector<Bvh::Item> items_;
  Bvh tree_;
};

INSTANTIATE_TEST_SUITE_P(Counts, BvhOfRandomBoxes, testing::Values(0, 1, 2, 7, 1000));

TEST_P(BvhOfRandomBoxes, FindsExactlyTheBoxesThatOverlapARegion) {
  for (int round = 0; round < 100; ++round) {
    const Bounds region = AnyBox(5);
    ExpectSameAsScan([&](const Bounds& box) { return box.Intersects(region); },
                     [&](const Bounds& box) {
                       return Eigen::AlignedBox3d(box.low, box.high)
                           .intersects(Eigen::AlignedBox3d(region.low, region.high));
                     });
  }
}

TEST_P(BvhOfRandomBoxes, FindsExactlyTheBoxesThatASegmentCrosses) {
  for (int round = 0; round < 100; ++round) {
    const Vec3 origin = AnyPoint();
    Vec3 direction = AnyPoint() - origin;
    if (round % 2 == 0) direction[round % 3] = 0;
    // By the separating axis theorem: the box's three axes, and their cross products with it.
    const auto crosses = [&](const Bounds& box) {
      const Vec3 offset = origin + direction / 2 - (box.low + box.high) / 2;
      const auto separates = [&](const Vec3& axis) {
        return 2 * std::abs(axis.dot(offset)) >
               axis.cwiseAbs().dot(box.high - box.low) + std::abs(axis.dot(direction));
      };
      for (int i = 0; i < 3; ++i) {
        if (separates(Vec3::Unit(i)) || separates(Vec3::Unit(i).cross(direction))) return false;
      }
      return true;
    };
    ExpectSameAsScan([&](const Bounds& box) { return box.Intersects(origin, direction, 0, 1); },
                     crosses);
  }
}

TEST_P(BvhOfRandomBoxes, ATighteningFilterFindsTheNearestBoxInFewTests) {
  constexpr int kRounds = 100;
  int tests = 0;
  for (int round = 0; round < kRounds; ++round) {
    const Vec3 point = AnyPoint();
    const auto distance = [&](const Bounds& box) { return box.OffsetFrom(point).norm(); };
    double expected = kInfinity;
    for (const Bvh::Item& item : items_) expected = std::min(expected, distance(item.bounds));
    double nearest = kInfinity;
    tree_.Query(
        point,
        [&](const Bounds& box) {
          ++tests;
          return distance(box) < nearest;
        },
        [&](uint32_t id) { nearest = distance(items_[id].bounds); });
    EXPECT_EQ(nearest, expected);
  }
  // A scan of 1,000 boxes would take ten times as many.
  EXPECT_LT(tests / kRounds, 100);
}

}  // namespace
}  // namespace rodasolo
