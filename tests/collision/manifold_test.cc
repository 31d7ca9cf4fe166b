// Manifold reduction, on contact points that are given directly.
#include "collision/manifold.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// A contact of a unit sphere at the origin. Its normal is `tilt` (rad) from vertical, towards +x.
Ground SphereContact(double tilt, double gap, uint32_t surface_id = 1,
                     FeatureKind kind = FeatureKind::kFace) {
  const Vec3 normal(std::sin(tilt), 0, std::cos(tilt));
  return {.point = -(1 + gap) * normal,
          .normal = normal,
          .gap = gap,
          .surface_id = surface_id,
          .feature_id = FeatureId(kind, 0)};
}

GroundList Reduced(GroundList contacts, const Shape& shape = SphereShape(1)) {
  NarrowPhase narrow(shape, Vec3::Zero(), 1, contacts);
  ReduceManifold(0, narrow);
  return contacts;
}

TEST(Manifold, IsSortedByGapInTheWorldFrameAndLeavesEarlierContactsAlone) {
  GroundList contacts = {SphereContact(0, 0.5), SphereContact(1, 0.02), SphereContact(0, 0.01)};
  const SphereShape sphere(1);
  NarrowPhase narrow(sphere, {10, 20, 30}, 1, contacts);
  ReduceManifold(1, narrow);
  ASSERT_EQ(contacts.size(), 3);
  EXPECT_TRUE(contacts[0].point.isApprox(Vec3(0, 0, -1.5)));
  EXPECT_TRUE(contacts[1].point.isApprox(Vec3(10, 20, 30 - 1.01)));
  EXPECT_EQ(contacts[2].gap, 0.02);
}

TEST(Manifold, MergesCoincidentContactsUnlessTheirSurfacesBehaveDifferently) {
  const Ground soil = SphereContact(0, 0, 0);
  Ground rock = SphereContact(0, 0, 1);
  Ground slab = SphereContact(0, 0, 2);
  rock.friction = slab.friction = 0.8;
  EXPECT_EQ(Reduced({soil, soil}).size(), 1);
  EXPECT_EQ(Reduced({rock, slab}).size(), 1);
  EXPECT_EQ(Reduced({soil, rock}).size(), 2);
  slab.velocity.x() = 1;
  EXPECT_EQ(Reduced({rock, slab}).size(), 2);
}

TEST(Manifold, DropsAnEdgeThatIsFlushWithTheFloorAndKeepsOneAboveIt) {
  // An edge at a height h above the floor, seen at a tilt θ, is (1 - h) / cos θ from the centre.
  const auto edge = [](double height) {
    return SphereContact(0.5, (1 - height) / std::cos(0.5) - 1, 2, FeatureKind::kEdge);
  };
  EXPECT_EQ(Reduced({SphereContact(0, 0), edge(0)}).size(), 1);
  EXPECT_EQ(Reduced({SphereContact(0, 0), edge(kFlush / 2)}).size(), 1);
  EXPECT_EQ(Reduced({SphereContact(0, 0), edge(2 * kFlush)}).size(), 2);
}

TEST(Manifold, OfManyPointsUnderABoxKeepsTheDeepestAndTheFourCorners) {
  GroundList grid;
  for (int x = -5; x <= 5; ++x) {
    for (int y = -5; y <= 5; ++y) {
      const double gap = x == 0 && y == 0 ? -1e-4 : 0;
      grid.push_back(
          {.point = {x / 5.0, y / 5.0, -1 - gap}, .gap = gap, .feature_id = grid.size()});
    }
  }
  const BoxShape box(Mat3::Identity(), Vec3::Ones());
  const GroundList kept = Reduced(grid, box);
  ASSERT_EQ(kept.size(), kMaxContacts);
  EXPECT_EQ(kept[0].gap, -1e-4);
  const auto is_corner = [](const Ground& at) {
    return std::abs(at.point.x() * at.point.y()) == 1;
  };
  EXPECT_EQ(std::ranges::count_if(kept, is_corner), 4);

  std::ranges::reverse(grid);
  EXPECT_TRUE(
      std::ranges::equal(Reduced(grid, box), kept, {}, &Ground::feature_id, &Ground::feature_id));
}

}  // namespace
}  // namespace rodasolo
