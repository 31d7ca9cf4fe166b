// Cylinders and spheres, against closed forms.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "collision/scenes.h"

namespace rodasolo::test {
namespace {

constexpr ProbeKind kAllKinds[] = {ProbeKind::kCylinder, ProbeKind::kSphere, ProbeKind::kRay};
constexpr ProbeKind kSolidKinds[] = {ProbeKind::kCylinder, ProbeKind::kSphere};

// One sloping plane: as itself, as a grid and as a mesh.
std::vector<Terrain> OnePlaneThreeWays(const Vec2& slope) {
  const HeightGrid grid =
      GridOf(41, 0.1, [&](double x, double y) { return slope.dot(Vec2(x, y)); });
  return {Terrain(GroundPlane{.normal = Vec3(-slope.x(), -slope.y(), 1).normalized()}),
          Terrain(SurfaceOf(grid)), Terrain({}, {MeshOf(TrianglesOf(grid))})};
}

TEST(Cylinder, OnAPlaneHasItsTwoRimContactsAndNoOthersHoweverThePlaneIsTriangulated) {
  for (const Vec2& slope : {Vec2(0, 0), Vec2(0.1, 0.2)}) {
    const Vec3 normal = Vec3(-slope.x(), -slope.y(), 1).normalized();
    for (const Terrain& terrain : OnePlaneThreeWays(slope)) {
      for (int step = 0; step < 600; ++step) {
        const double heading = std::floor(step / 100.0) * kPi / 4;
        const Quat turn = Rotation(heading, step % 3 == 0 ? 0 : 0.03);
        const double height = kRadius + std::array{0.0, 0.02, -0.001, -0.05}[step % 4];
        Vec3 hub = Rotation(heading) * Vec3(0.005 * (step % 100), 0, 0);
        hub += Vec3(0, 0, slope.dot(hub.head<2>()) + height / normal.z());
        const WheelProbe wheel = WheelAt(hub, turn, ProbeKind::kCylinder, 0.1);
        const GroundList contacts = Probe(terrain, wheel);
        ASSERT_EQ(contacts.size(), 2) << "step " << step << Text(contacts);
        const double lean = std::abs(wheel.axle.dot(normal));
        const double middle = height - kRadius * std::sqrt(1 - lean * lean);
        EXPECT_NEAR(contacts[0].gap, middle - lean * kWidth / 2, 1e-12);
        EXPECT_NEAR(contacts[1].gap, middle + lean * kWidth / 2, 1e-12);
        for (const Ground& at : contacts) {
          EXPECT_VECTOR_NEAR(at.normal, normal, 1e-12);
          EXPECT_NEAR(at.point.dot(normal), 0, 1e-12);
        }
      }
    }
  }
}

TEST(Cylinder, OnItsSideIsSupportedAllRoundItsHub) {
  for (const Terrain& terrain : OnePlaneThreeWays({0, 0})) {
    const GroundList contacts = Probe(terrain, WheelAt({0, 0, kWidth / 2}, Rotation(0.3, kPi / 2)));
    ASSERT_EQ(contacts.size(), 4) << Text(contacts);
    Vec3 sum = Vec3::Zero();
    for (const Ground& at : contacts) {
      EXPECT_NEAR(at.gap, 0, 1e-12);
      EXPECT_NEAR(at.point.norm(), kRadius, 1e-12);
      sum += at.point;
    }
    EXPECT_VECTOR_NEAR(sum, Vec3::Zero(), 1e-12);
  }
}

TEST(Cylinder, TouchesAFloorAndAStepsFaceAtOnce) {
  for (const Terrain& terrain : AsSolidsAndMesh(GroundPlane{}, {BoxAt({1, 0, 0.2}, {2, 2, 0.4})})) {
    const GroundList contacts = Probe(terrain, WheelAt({-kRadius, 0, kRadius}));
    ASSERT_EQ(contacts.size(), 4) << Text(contacts);
    for (const Ground& at : contacts) {
      EXPECT_NEAR(at.gap, 0, 1e-12);
      EXPECT_VECTOR_NEAR(at.normal, Vec3(at.surface_id == 0 ? Vec3(0, 0, 1) : Vec3(-1, 0, 0)),
                         1e-12);
      EXPECT_EQ(at.friction.has_value(), at.surface_id == 1);
    }
  }
}

TEST(Wheel, RollsOverAStepsEdgeWithARadialNormal) {
  for (const Terrain& terrain : AsSolidsAndMesh({}, {BoxAt({1, 0, -0.5}, {2, 2, 1})})) {
    for (const ProbeKind kind : kSolidKinds) {
      for (const double gap : {0.01, 0.0, -0.002}) {
        for (int degrees = 0; degrees <= 90; ++degrees) {
          const Vec3 radial(-std::cos(Radians(degrees)), 0, std::sin(Radians(degrees)));
          const GroundList contacts =
              Probe(terrain, WheelAt((kRadius + gap) * radial, Quat::Identity(), kind));
          ASSERT_EQ(contacts.size(), kind == ProbeKind::kCylinder ? 2 : 1)
              << degrees << Text(contacts);
          for (const Ground& at : contacts) {
            EXPECT_NEAR(at.gap, gap, 1e-12);
            EXPECT_VECTOR_NEAR(at.normal, radial, 1e-9);
          }
        }
      }
    }
  }
}

TEST(Wheel, HitsAKerbWhereItsCircleMeetsTheEdge) {
  const double ahead = std::sqrt(Square(kRadius) - Square(kRadius - 0.1));
  const Terrain terrain(GroundPlane{}, {BoxAt({1, 0, 0.05}, {2, 2, 0.1})});
  for (const ProbeKind kind : kSolidKinds) {
    const auto height = [&](double x) {
      return RestingHeight(terrain, WheelAt({x, 0, 1}, Quat::Identity(), kind));
    };
    EXPECT_NEAR(height(-ahead - 0.001), kRadius, 1e-9);
    EXPECT_NEAR(height(-0.1), 0.1 + std::sqrt(Square(kRadius) - 0.01), 1e-9);
  }
}

TEST(Cylinder, DipsIntoAGapByTheSagittaOfItsChord) {
  constexpr double kGap = 0.1;
  const std::vector<TerrainBody> boxes = {BoxAt({-1 - kGap / 2, 0, -0.5}, {2, 2, 1}),
                                          BoxAt({1 + kGap / 2, 0, -0.5}, {2, 2, 1})};
  for (const Terrain& terrain : AsSolidsAndMesh({}, boxes)) {
    WheelProbe wheel = WheelAt({0, 0, 0.5});
    wheel.radius = 0.1;
    wheel.hub.z() = RestingHeight(terrain, wheel);
    EXPECT_NEAR(wheel.hub.z(), std::sqrt(Square(wheel.radius) - Square(kGap / 2)), 1e-9);
    EXPECT_EQ(Probe(terrain, wheel).size(), 4);
  }
}

TEST(Cylinder, RidesOnARidgeOrAStoneThatIsNarrowerThanItself) {
  std::vector<Terrain> terrains =
      AsSolidsAndMesh(GroundPlane{}, {BoxAt({0, 0.06, 0}, {4, 0.02, 0.08})});
  terrains.push_back(AsSolidsAndMesh(GroundPlane{}, {BoxAt({0, 0.06, 0}, {0.02, 0.02, 0.08})})[1]);
  terrains.emplace_back(GroundPlane{}, std::vector<TerrainBody>{
                                           {SphereGeometry{0.02}, {.position = {0, 0.06, 0.02}}}});
  for (const double length : {0.001, 1.0}) {
    terrains.emplace_back(SurfaceOf(GridOf(61, 0.02, [&](double x, double y) {
      return std::abs(y - 0.06) < 0.001 && std::abs(x) < length ? 0.04 : 0;
    })));
  }
  for (const Terrain& terrain : terrains) {
    EXPECT_NEAR(RestingHeight(terrain, WheelAt({0, 0, 1})), kRadius + 0.04, 1e-9);
    const GroundList sunk = Probe(terrain, WheelAt({0, 0, kRadius + 0.0399}));
    EXPECT_NEAR(sunk[0].gap, -1e-4, 1e-9) << Text(sunk);
  }
}

TEST(Cylinder, OnARailHasContactsWithBothItsEdgesAsItLeans) {
  for (const Terrain& terrain : AsSolidsAndMesh({}, {BoxAt({0, 0, -0.05}, {4, 0.1, 0.1})})) {
    const GroundList contacts = Probe(terrain, WheelAt({0, 0, kRadius + 0.002}, Rotation(0, 0.02)));
    ASSERT_GE(contacts.size(), 2) << Text(contacts);
    EXPECT_NEAR(contacts[0].point.y(), -0.05, 1e-9);
    EXPECT_NEAR(contacts[1].point.y(), 0.05, 1e-9);
    EXPECT_NEAR(contacts[1].gap - contacts[0].gap, 0.1 * std::sin(0.02), 1e-9);
  }
}

TEST(Cylinder, MeetsAWallOrAKerbWithItsSideAheadOfItsHubAndBehind) {
  for (const double height : {0.1, 1.0}) {
    for (const Terrain& terrain :
         AsSolidsAndMesh(GroundPlane{}, {BoxAt({0, 1, 0}, {4, 2, 2 * height})})) {
      const GroundList contacts = Probe(terrain, WheelAt({0, -kWidth / 2 - 0.01, kRadius}));
      double foremost = 0;
      double hindmost = 0;
      for (const Ground& at : contacts) {
        if (at.surface_id == 0) continue;
        EXPECT_NEAR(at.gap, 0.01, 1e-9);
        EXPECT_VECTOR_NEAR(at.normal, Vec3(0, -1, 0), 1e-6);
        foremost = std::max(foremost, at.point.x());
        hindmost = std::min(hindmost, at.point.x());
      }
      const double half_chord = height > kRadius ? kRadius : 0.2;
      EXPECT_NEAR(foremost, half_chord, 1e-6) << Text(contacts);
      EXPECT_NEAR(hindmost, -half_chord, 1e-6);
    }
  }
}

TEST(Wheel, HasNoGhostContactsWithFlushSeamsOrBuriedBodies) {
  std::vector<Terrain> terrains =
      AsSolidsAndMesh({}, {BoxAt({-1, 0, -0.5}, {2, 4, 1}), BoxAt({1, 0.9, -0.2}, {2, 1.7, 0.4}),
                           BoxAt({1, -1, -0.3}, {2, 2.1, 0.6})});
  for (const Surface& floor : {Surface(GroundPlane{}), OnePlaneThreeWays({0, 0})[1].surface()}) {
    for (const Terrain& terrain :
         AsSolidsAndMesh(floor, {BoxAt({0.2, 0, -0.1}, {0.3, 0.1, 0.2}),
                                 BoxAt({-0.2, 0, -0.12}, {0.2, 1, 0.1}, Rotation(0.2, 0, -0.5))})) {
      terrains.push_back(terrain);
    }
  }
  for (const Terrain& terrain : terrains) {
    for (const ProbeKind kind : kAllKinds) {
      for (int step = 0; step < 1600; ++step) {
        const Quat turn =
            Rotation(std::array{0.0, 0.02, 0.7, kPi / 2}[step / 400], step % 2 * 0.01);
        WheelProbe wheel = WheelAt(turn * Vec3(0.003 * (step % 400 - 200), 0, 0), turn, kind, 0.2);
        wheel.hub.z() = 0.5;
        wheel.hub.z() = RestingHeight(terrain, wheel) + std::array{0.0, 1e-4, -1e-4}[step % 3];
        const GroundList contacts = Probe(terrain, wheel);
        ASSERT_FALSE(contacts.empty());
        for (const Ground& at : contacts) {
          ASSERT_LT(at.normal.head<2>().norm(), 0.011)
              << "step " << step << " terrain " << &terrain - terrains.data() << Text(wheel.hub)
              << Text(contacts);
        }
      }
    }
  }
}

TEST(Wheel, ThatHasSunkHitsARockUnderTheSoil) {
  const Terrain terrain(GroundPlane{}, {BoxAt({1, 0, -0.55}, {2, 2, 1})});
  const Vec3 radial(-0.6, 0, 0.8);
  const GroundList contacts = Probe(terrain, WheelAt(Vec3(0, 0, -0.05) + kRadius * radial));
  ASSERT_EQ(contacts.size(), 4) << Text(contacts);
  EXPECT_NEAR(contacts[0].gap, -0.1, 1e-12);
  EXPECT_NEAR(contacts[3].gap, 0, 1e-12);
  EXPECT_VECTOR_NEAR(contacts[3].normal, radial, 1e-9);
}

TEST(Wheel, IsPushedUpFromAnyDepthAtAVertexAnEdgeOrACellsCentre) {
  const Vec3 normal = Vec3(-0.3, 0, 1).normalized();
  const Terrain terrain = OnePlaneThreeWays({0.3, 0})[1];
  for (const ProbeKind kind : kSolidKinds) {
    for (const double depth : {0.1, 0.25, 0.4, 3.0}) {
      for (const Vec2& at : {Vec2(0, 0), Vec2(0.05, 0), Vec2(0.05, 0.05)}) {
        const Vec3 hub(at.x(), at.y(), 0.3 * at.x() + (kRadius - depth) / normal.z());
        const GroundList contacts = Probe(terrain, WheelAt(hub, Quat::Identity(), kind));
        ASSERT_FALSE(contacts.empty());
        EXPECT_NEAR(contacts[0].gap, -depth, 1e-9);
        EXPECT_VECTOR_NEAR(contacts[0].normal, normal, 1e-9);
      }
    }
  }
}

TEST(Wheel, HasAGapThatNeverJumpsAsItRollsOverRoughGroundAtAnyDepth) {
  std::mt19937_64 random(3);
  const Terrain terrain(SurfaceOf(GridOf(41, 0.1, [&](double x, double y) {
    return 0.15 * x + 0.1 * std::sin(2 * y) + 0.015 * static_cast<double>(random() >> 11) * 0x1p-53;
  })));
  constexpr double kStride = 2e-4;
  for (const ProbeKind kind : kSolidKinds) {
    for (const double depth : {-0.03, 0.0, 0.03, 0.15, 0.4}) {
      const Quat turn = Rotation(0.5 + 5 * depth, 0.05);
      double previous = NAN;
      double largest = 0;
      for (int step = -5000; step < 5000; ++step) {
        Vec3 hub = turn * Vec3(step * kStride, 0, 0);
        hub.z() = 0.15 * hub.x() + 0.1 * std::sin(2 * hub.y()) + 0.02 + kRadius - depth;
        const GroundList contacts = Probe(terrain, WheelAt(hub, turn, kind, 0.1));
        ASSERT_FALSE(contacts.empty());
        for (const Ground& at : contacts) ASSERT_GT(at.normal.z(), 0.8);
        largest = std::max(largest, std::abs(contacts[0].gap - previous));
        previous = contacts[0].gap;
      }
      EXPECT_LT(largest, kStride / 2) << "depth " << depth;
    }
  }
}

TEST(Wheel, RollsOffTheGridsBorderAndIntoAHole) {
  const Terrain terrain(SurfaceOf(GridOf(41, 0.1, [](double x, double y) {
    return std::max(std::abs(x), std::abs(y)) < 0.95 ? NAN : 0;
  })));
  EXPECT_FALSE(terrain.HeightAt({0, 0}));
  EXPECT_FALSE(terrain.HeightAt({2.01, 0}));
  EXPECT_EQ(terrain.HeightAt({2, -2}), 0);
  for (int quarter = 0; quarter < 4; ++quarter) {
    const Quat turn = Rotation(quarter * kPi / 2);
    for (const ProbeKind kind : kSolidKinds) {
      for (const double x : {2.15, 0.85}) {
        EXPECT_NEAR(RestingHeight(terrain, WheelAt(turn * Vec3(x, 0.03, 1), turn, kind)), 0.2,
                    1e-9);
      }
      EXPECT_TRUE(Probe(terrain, WheelAt(turn * Vec3(2.4, 0, 0), turn, kind)).empty());
      EXPECT_TRUE(Probe(terrain, WheelAt({0, 0, 0}, turn, kind)).empty());
    }
  }
}

TEST(Wheel, FindsTheGroundFromFarAboveAndNothingBeyondItsMargin) {
  const Terrain terrain(SurfaceOf(GridOf(1025, 0.1, [](double x, double) { return 0.2 * x; })));
  for (const ProbeKind kind : kAllKinds) {
    const double gap =
        100 / std::sqrt(1.04) - kRadius / (kind == ProbeKind::kRay ? std::sqrt(1.04) : 1);
    EXPECT_NEAR(MinGap(Probe(terrain, WheelAt({0, 0, 100}, Quat::Identity(), kind, 1e6))), gap,
                1e-9);
    EXPECT_TRUE(Probe(terrain, WheelAt({0, 0, 100}, Quat::Identity(), kind, gap - 0.01)).empty());
  }
}

TEST(Wheel, WithANonFinitePositionFindsNothingOnAGrid) {
  const Terrain terrain = OnePlaneThreeWays({0, 0})[1];
  for (const ProbeKind kind : kAllKinds) {
    for (const double x : {1e300, -1e300, kInfinity, double{NAN}}) {
      EXPECT_TRUE(Probe(terrain, WheelAt({x, 0, 0}, Rotation(0, 0, 0.3), kind)).empty());
    }
  }
}

TEST(Sphere, SkipsAFaceThatIsTooSteep) {
  const Terrain terrain(GroundPlane{}, {BoxAt({1, 0, 0.5}, {2, 2, 1})});
  WheelProbe wheel = WheelAt({-kRadius, 0, kRadius}, Quat::Identity(), ProbeKind::kSphere);
  EXPECT_EQ(Probe(terrain, wheel).size(), 2);
  wheel.min_cos_slope = std::cos(Radians(80));
  ASSERT_EQ(Probe(terrain, wheel).size(), 1);
  EXPECT_EQ(Probe(terrain, wheel)[0].surface_id, 0);
}

}  // namespace
}  // namespace rodasolo::test
