// Solids against solids.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "collision/solids.h"

namespace rodasolo::test {
namespace {

class RandomPair : public testing::TestWithParam<std::tuple<size_t, size_t>> {
 protected:
  // Brings a new solid towards a new obstacle, until it is `gap` away.
  void Place(double gap) {
    first_ = ConvexSolid(random_.Shape(std::get<0>(GetParam())));
    second_ = ConvexSolid(random_.Shape(std::get<1>(GetParam())));
    solid_.axes = random_.Axes();
    obstacle_.axes = random_.Between(0, 1) < 0.2 ? solid_.axes : random_.Axes();
    Vec3 way = random_.Direction();
    if (random_.Between(0, 1) < 0.3) way = (way * 1.3).array().round().matrix().normalized();
    solid_.center = obstacle_.center + 2 * way;
    for (int step = 0; step < 6; ++step) {
      const GroundList contacts = Probe(solid_, obstacle_, 3);
      ASSERT_FALSE(contacts.empty());
      solid_.center -= (contacts[0].gap - gap) * (step < 5 ? way : contacts[0].normal);
    }
  }

  SolidRandom random_;
  ConvexSolid first_{SphereGeometry{1}};
  ConvexSolid second_{SphereGeometry{1}};
  PosedSolid solid_{&first_};
  PosedSolid obstacle_{&second_, {3, -2, 1}};
};

// Two surface points bound the distance from above, and a separating plane bounds it from below.
TEST_P(RandomPair, TheNearestGapIsTheDistanceAndEachContactJoinsTheSurfaces) {
  for (int round = 0; round < 4 * Rounds(); ++round) {
    const double gap = std::array{0.0, 1e-6, 1e-4, 0.01, 0.08}[round % 5];
    Place(gap);
    const GroundList contacts = Probe(solid_, obstacle_, 0.1);
    SCOPED_TRACE(testing::Message() << "round " << round << Text(contacts));
    ASSERT_FALSE(contacts.empty());
    EXPECT_LE(contacts.size(), 8);
    EXPECT_TRUE(std::ranges::is_sorted(contacts, {}, &Ground::gap));
    EXPECT_NEAR(contacts[0].gap, gap, 1e-7);
    EXPECT_NEAR(GapBetween(solid_, obstacle_, contacts[0].normal), gap, 1e-6);
    for (const Ground& at : contacts) {
      EXPECT_NEAR(at.normal.norm(), 1, 1e-9);
      EXPECT_LT(DistanceToSurface(obstacle_, at.point), 1e-5);
      EXPECT_LT(DistanceToSurface(solid_, at.point + at.gap * at.normal), 1e-5);
    }
    EXPECT_TRUE(gap == 0 || Probe(solid_, obstacle_, gap / 2).empty());
  }
}

TEST_P(RandomPair, AShallowOverlapHasItsDepth) {
  for (int round = 0; round < 4 * Rounds(); ++round) {
    Place(1e-3);
    const Ground before = Probe(solid_, obstacle_)[0];
    const double depth = std::array{1e-8, 1e-6, 1e-4, 1e-3}[round % 4];
    solid_.center -= (before.gap + depth) * before.normal;
    const GroundList contacts = Probe(solid_, obstacle_);
    SCOPED_TRACE(testing::Message() << "round " << round << Text(contacts));
    ASSERT_FALSE(contacts.empty());
    // Going back is one way out. A corner may have a shorter one, and then this normal shows it.
    EXPECT_GT(contacts[0].gap, -depth - 1e-7);
    EXPECT_LT(contacts[0].gap, 1e-8);
    EXPECT_NEAR(GapBetween(solid_, obstacle_, contacts[0].normal), contacts[0].gap, 1e-6);
  }
}

TEST_P(RandomPair, ADeepOverlapHasANegativeGap) {
  for (int round = 0; round < 4 * Rounds(); ++round) {
    Place(0);
    solid_.center = obstacle_.center + (round % 4) * 0.25 * (solid_.center - obstacle_.center);
    const GroundList contacts = Probe(solid_, obstacle_);
    SCOPED_TRACE(testing::Message() << "round " << round << Text(contacts));
    ASSERT_FALSE(contacts.empty());
    EXPECT_LT(contacts[0].gap, -1e-4);
    EXPECT_GT(contacts[0].gap, -first_.radius() - second_.radius() - 1e-9);
    EXPECT_NEAR(contacts[0].normal.norm(), 1, 1e-9);
  }
}

std::string NameOfPair(const testing::TestParamInfo<std::tuple<size_t, size_t>>& info) {
  return std::string(kSolidNames[std::get<0>(info.param)]) + "On" +
         kSolidNames[std::get<1>(info.param)];
}

INSTANTIATE_TEST_SUITE_P(All, RandomPair,
                         testing::Combine(testing::Range<size_t>(0, 4),
                                          testing::Range<size_t>(0, 4)),
                         NameOfPair);

TEST(SolidPair, AFlatFaceIsHeldOnAnEqualOneFlushOrTurned) {
  const Vec3 half(0.2, 0.2, 0.1);
  const std::array solids = {ConvexSolid(BoxGeometry{half}), ConvexSolid(HullOfBox(half)),
                             ConvexSolid(CylinderGeometry{0.2, 0.1}),
                             ConvexSolid(Prism(128, 0.2, 0.1))};
  for (const ConvexSolid& upper : solids) {
    for (const ConvexSolid& lower : solids) {
      for (const double heading : {0.0, 1e-7, 1e-3, kPi / 4, kPi / 2}) {
        for (const double noise : {0.0, 1e-12, 1e-8, 1e-5, 1e-3}) {
          for (const double gap : {0.005, 0.0, -1e-6, -0.002}) {
            const PosedSolid top{&upper,
                                 {noise, -2 * noise, 0.2 + gap},
                                 Rotation(heading, noise, noise / 3).toRotationMatrix()};
            const GroundList contacts = Probe(top, {&lower});
            SCOPED_TRACE(testing::Message()
                         << &upper - solids.data() << " on " << &lower - solids.data() << ", "
                         << heading << ", " << noise << ", " << gap << Text(contacts));
            ASSERT_GT(SupportMargin(contacts, top.center), 0.12);
            for (const Ground& at : contacts) {
              ASSERT_NEAR(at.gap, gap, noise + 1e-9);
              ASSERT_GT(at.normal.z(), 0.9999);
            }
          }
        }
      }
    }
  }
}

TEST(SolidPair, ALyingCylinderTouchesAtBothEndsOfItsLine) {
  const ConvexSolid log(CylinderGeometry{0.1, 0.3});
  const Vec3 half(0.2, 0.2, 0.1);
  for (const Geometry& below :
       {Geometry(BoxGeometry{half}), HullOfBox(half), Geometry(CylinderGeometry{0.2, 0.1})}) {
    const ConvexSolid obstacle(below);
    for (const double tilt : {0.0, 1e-4}) {
      const GroundList contacts =
          Probe({&log, {0, 0, 0.2}, Rotation(0, kPi / 2 + tilt).toRotationMatrix()}, {&obstacle});
      ASSERT_EQ(contacts.size(), 2) << Text(contacts);
      EXPECT_NEAR(std::abs(contacts[0].point.y() - contacts[1].point.y()), 0.4, 1e-6);
      for (const Ground& at : contacts) EXPECT_NEAR(at.gap, 0, tilt + 1e-9);
    }
  }
}

class WheelPair : public testing::Test {
 protected:
  GroundList Against(const WheelProbe& wheel) const {
    GroundList contacts;
    ProbeWheelOnSolid(wheel, {&solid_, Vec3::Zero(), Rotation(0, kPi / 2).toRotationMatrix()},
                      contacts);
    return contacts;
  }

  ConvexSolid solid_{CylinderGeometry{kRadius, kWidth / 2}};  // Its axle is along Y.
};

TEST_F(WheelPair, TreadsWithParallelAxlesTouchAtTheEndsOfTheirCommonLine) {
  for (const double aside : {0.0, 0.05, -0.15}) {
    for (const double skew : {0.0, 1e-9, 1e-6, 1e-3}) {
      for (const double gap : {0.01, 0.0, -0.001}) {
        const GroundList contacts =
            Against(WheelAt({2 * kRadius + gap, aside, 0}, Rotation(skew, 3 * skew)));
        SCOPED_TRACE(testing::Message() << aside << ", " << skew << ", " << gap << Text(contacts));
        ASSERT_EQ(contacts.size(), 2);
        EXPECT_NEAR((contacts[0].point - contacts[1].point).norm(), kWidth - std::abs(aside), 1e-3);
        for (const Ground& at : contacts) {
          EXPECT_NEAR(at.gap, gap, skew + 1e-9);
          EXPECT_VECTOR_NEAR(at.normal, Vec3::UnitX(), 3 * skew + 1e-7);
        }
      }
    }
  }
}

TEST_F(WheelPair, SidesAreHeldAroundTheLensInWhichTheyOverlap) {
  for (const double ahead : {0.1, 0.3, 0.48}) {
    for (const double skew : {0.0, 1e-9, 1e-6, 1e-3}) {
      const GroundList contacts = Against(WheelAt({ahead, kWidth, 0}, Rotation(skew, 3 * skew)));
      SCOPED_TRACE(testing::Message() << ahead << ", " << skew << Text(contacts));
      ASSERT_GE(contacts.size(), 4);
      const auto [low, high] =
          std::ranges::minmax(contacts, {}, [](const Ground& at) { return at.point.z(); });
      EXPECT_GT(high.point.z() - low.point.z(),
                1.8 * std::sqrt(Square(kRadius) - Square(ahead / 2)));
      for (const Ground& at : contacts) {
        EXPECT_NEAR(at.gap, 0, skew + 1e-9);
        EXPECT_GT(at.normal.y(), 0.9999);
      }
    }
  }
}

TEST_F(WheelPair, CrossedTreadsTouchAtOnePoint) {
  const GroundList contacts = Against(WheelAt({0.02, 0.03, 2 * kRadius + 0.01}, Rotation(kPi / 2)));
  ASSERT_EQ(contacts.size(), 1);
  EXPECT_NEAR(contacts[0].gap, 0.01, 1e-12);
  EXPECT_VECTOR_NEAR(contacts[0].point, Vec3(0, 0.03, kRadius), 1e-12);
}

// The closest points of convex sets move no faster than the sets, so the normal turns by at most
// the step over the gap.
TEST_F(WheelPair, TheNormalTurnsContinuouslyAsOneSlidesAroundTheOther) {
  constexpr double kStep = 2e-4;
  constexpr double kGap = 0.01;
  SolidRandom random;
  for (int round = 0; round < 12; ++round) {
    WheelProbe wheel = WheelAt({0.8, 0.01, 0.02}, Quat(random.Axes()), ProbeKind::kCylinder, 1);
    const Vec3 pole = random.Direction();
    Ground last = Against(wheel)[0];
    for (int step = 0; step < 4000; ++step) {
      wheel.hub += (kGap - last.gap) * last.normal + kStep * pole.cross(last.normal);
      const Ground next = Against(wheel)[0];
      ASSERT_LT((next.normal - last.normal).norm(), 1.1 * kStep / kGap) << round << " " << step;
      last = next;
    }
  }
}

TEST(SolidPair, EveryKindOfWheelFindsTheTopOfEverySolid) {
  const Vec3 half(0.3, 0.3, 0.1);
  for (const Geometry& geometry : {Geometry(BoxGeometry{half}), Geometry(SphereGeometry{0.1}),
                                   Geometry(CylinderGeometry{0.3, 0.1}), HullOfBox(half)}) {
    const ConvexSolid solid(geometry);
    for (const ProbeKind kind : {ProbeKind::kCylinder, ProbeKind::kSphere, ProbeKind::kRay}) {
      for (const double gap : {0.06, 0.04, -0.01}) {
        GroundList contacts;
        ProbeWheelOnSolid(WheelAt({1, 2, 3.1 + kRadius + gap}, Rotation(0.3), kind),
                          {&solid, {1, 2, 3}}, contacts);
        ASSERT_EQ(contacts.empty(), gap > 0.05);
        for (const Ground& at : contacts) {
          EXPECT_NEAR(at.gap, gap, 1e-9);
          EXPECT_VECTOR_NEAR(at.normal, Vec3::UnitZ(), 1e-7);
        }
      }
    }
  }
}

}  // namespace
}  // namespace rodasolo::test
