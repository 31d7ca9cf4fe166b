// Rays, the chassis's box, and bodies that move.
#include <gtest/gtest.h>

#include <cmath>

#include "boundary/wheel_geometry.h"
#include "collision/scenes.h"

namespace rodasolo::test {
namespace {

WheelProbe RayAt(const Vec3& hub, const Quat& turn = Quat::Identity()) {
  return WheelAt(hub, turn, ProbeKind::kRay, 0.2);
}

TEST(Ray, OnAPlaneGivesTheGroundOfTheRimsMiddleCircle) {
  const GroundPlane plane{{0, 0, 0.1}, Vec3(-0.3, 0.1, 1).normalized()};
  WheelState wheel;
  wheel.position = Vec3(0.1, 0.2, 0.3);
  wheel.orientation = Rotation(0.4, 0.2, 0.1);
  wheel.radius = kRadius;
  const Ground expected = GroundOfPlane(wheel, plane.point, plane.normal);
  const GroundList contacts = Probe(Terrain(plane), RayAt(wheel.position, wheel.orientation));
  ASSERT_EQ(contacts.size(), 1);
  EXPECT_EQ(contacts[0].gap, expected.gap);
  EXPECT_EQ(contacts[0].point, expected.point);
}

TEST(Ray, OnAGridOrAMeshGivesItsTipsDistanceFromTheFaceThatItHits) {
  const HeightGrid grid =
      GridOf(81, 0.05, [](double x, double y) { return 0.1 * std::sin(3 * x) * std::cos(2 * y); });
  const Terrain on_grid(SurfaceOf(grid));
  const Terrain on_mesh({}, {MeshOf(TrianglesOf(grid))});
  for (int step = 0; step < 400; ++step) {
    const Quat turn = step % 2 == 0 ? Quat::Identity() : Rotation(step, 0.3, 0.4);
    const WheelProbe wheel = RayAt({0.005 * step - 1, 0.0025 * step - 0.5, 0.25}, turn);
    for (const Terrain* terrain : {&on_grid, &on_mesh}) {
      const GroundList contacts = Probe(*terrain, wheel);
      ASSERT_EQ(contacts.size(), 1) << step;
      const Vec3 hit =
          wheel.hub + (kRadius - contacts[0].gap / wheel.down.dot(contacts[0].normal)) * wheel.down;
      EXPECT_NEAR(hit.z(), *on_grid.HeightAt(hit.head<2>()), 1e-9);
      EXPECT_VECTOR_NEAR(Vec3(contacts[0].point + contacts[0].gap * contacts[0].normal),
                         Vec3(wheel.hub + kRadius * wheel.down), 1e-12);
    }
  }
}

TEST(Ray, FindsTheSurfaceAboveItFromAnyDepth) {
  const Terrain terrain(SurfaceOf(GridOf(81, 0.1, [](double, double) { return 0; })));
  for (const double height : {0.0, -kRadius, -0.3, -4.0}) {
    EXPECT_NEAR(MinGap(Probe(terrain, RayAt({0, 0, height}, Rotation(1, 0, 0.4)))),
                height - kRadius * std::cos(0.4), 1e-12);
  }
  EXPECT_TRUE(Probe(terrain, RayAt({0, 0, 0.1}, Rotation(0, kPi))).empty());
}

TEST(Ray, JumpsOntoAKerbThatIsLowerThanTheWheelsTop) {
  for (const Terrain& terrain : AsSolidsAndMesh(GroundPlane{}, {BoxAt({1, 0, 0.2}, {2, 2, 0.4})})) {
    EXPECT_NEAR(MinGap(Probe(terrain, RayAt({-0.001, 0, kRadius}))), 0, 1e-12);
    const GroundList contacts = Probe(terrain, RayAt({0.001, 0, kRadius}));
    ASSERT_EQ(contacts.size(), 1);
    EXPECT_NEAR(contacts[0].gap, -0.4, 1e-12);
    EXPECT_EQ(contacts[0].surface_id, 1);
  }
}

TEST(Ray, PassesThroughTheSteepFlankOfASphere) {
  const Terrain terrain(GroundPlane{}, {{SphereGeometry{0.2}}});
  WheelProbe wheel = RayAt({0.12, 0, 0.5});
  wheel.min_cos_slope = 0.7;
  EXPECT_NEAR(MinGap(Probe(terrain, wheel)), (0.5 - 0.16 - kRadius) * 0.8, 1e-12);
  wheel.hub = Vec3(0.16, 0, kRadius);
  EXPECT_EQ(Probe(terrain, wheel).at(0).surface_id, 0);
}

OrientedBox ChassisAt(const Vec3& center, const Quat& turn = Quat::Identity()) {
  return {center, turn.toRotationMatrix(), {0.6, 0.4, 0.1}};
}

// Whether upward pushes at the contacts can hold up a weight at `center`, with this much to spare.
bool Surround(const GroundList& contacts, const Vec3& center, double spare) {
  for (int degrees = 0; degrees < 360; degrees += 5) {
    const Vec3 way = Rotation(Radians(degrees)) * Vec3::UnitX();
    if (std::ranges::none_of(
            contacts, [&](const Ground& at) { return way.dot(at.point - center) > spare; })) {
      return false;
    }
  }
  return true;
}

TEST(Box, RestsOnItsFloorOrItsRoofOnAnyFlatGroundLargerOrSmallerThanItself) {
  std::vector<Terrain> terrains = {Terrain(GroundPlane{})};
  for (const Vec2& half : {Vec2(2, 2), Vec2(0.2, 0.2), Vec2(2, 0.2)}) {
    for (const Terrain& terrain :
         AsSolidsAndMesh({}, {BoxAt({0, 0, -0.5}, {2 * half.x(), 2 * half.y(), 1})})) {
      terrains.push_back(terrain);
    }
    terrains.emplace_back(SurfaceOf(GridOf(61, 0.05, [&](double x, double y) {
      return std::abs(x) < half.x() + 0.01 && std::abs(y) < half.y() + 0.01 ? 0 : -0.3;
    })));
  }
  for (const Terrain& terrain : terrains) {
    for (const Quat& turn : {Rotation(0), Rotation(0.4, kPi), Rotation(1, 0.001, 0.002)}) {
      for (const double gap : {0.005, 0.0, -0.001}) {
        const OrientedBox box = ChassisAt({0, 0, 0.1 + gap}, turn);
        const GroundList contacts = Probe(terrain, box);
        SCOPED_TRACE(testing::Message()
                     << &terrain - terrains.data() << " " << gap << Text(contacts));
        EXPECT_TRUE(Surround(contacts, box.center, 0.15));
        for (const Ground& at : contacts) {
          EXPECT_NEAR(at.gap, gap, 0.002);
          EXPECT_VECTOR_NEAR(at.normal, Vec3::UnitZ(), 0.003);
        }
      }
    }
  }
}

TEST(Box, GroundsItsUndersideOnARockOrABump) {
  const Terrain rock(GroundPlane{}, {{SphereGeometry{0.2}, {.position = {0.1, 0.1, 0}}}});
  const Terrain bump(SurfaceOf(GridOf(61, 0.05, [](double x, double y) {
    return 0.2 * std::exp(-(Square(x - 0.1) + Square(y - 0.1)) / 0.02);
  })));
  for (const Terrain* terrain : {&rock, &bump}) {
    EXPECT_TRUE(Probe(*terrain, ChassisAt({0, 0, 0.33})).empty());
    const GroundList contacts = Probe(*terrain, ChassisAt({0, 0, 0.2995}, Rotation(0.3)));
    ASSERT_EQ(contacts.size(), 1) << Text(contacts);
    EXPECT_NEAR(contacts[0].gap, -0.0005, 1e-12);
    EXPECT_VECTOR_NEAR(contacts[0].point, Vec3(0.1, 0.1, 0.2), 1e-12);
    EXPECT_VECTOR_NEAR(contacts[0].normal, Vec3::UnitZ(), 1e-12);
  }
}

TEST(Box, SlidesOverAFlushSeam) {
  for (const Terrain& terrain :
       AsSolidsAndMesh({}, {BoxAt({-1, 0, -0.5}, {2, 4, 1}), BoxAt({1, 0, -0.4}, {2, 4, 0.8})})) {
    for (int step = 0; step < 800; ++step) {
      const GroundList contacts =
          Probe(terrain, ChassisAt({0.00401 * (step % 400) - 0.8, 0, 0.1 - 1e-5 * (step % 2)},
                                   Rotation(step < 400 ? 0 : 0.3)));
      ASSERT_GE(contacts.size(), 4);
      for (const Ground& at : contacts) ASSERT_GT(at.normal.z(), 0.9999) << step << Text(contacts);
    }
  }
}

TEST(Box, OnAnotherBoxGivesWhatABodyOfThatShapeDoes) {
  const OrientedBox obstacle = ChassisAt({0, 0, -0.1}, Rotation(0.5));
  GroundList contacts(1);
  ProbeBoxOnBox(ChassisAt({0, 0, 0.11}), 0.02, obstacle, contacts);
  EXPECT_EQ(contacts.size(), 1 + 8);
  for (const ProbeKind kind : {ProbeKind::kCylinder, ProbeKind::kSphere, ProbeKind::kRay}) {
    ProbeWheelOnBox(WheelAt({0, 0, kRadius + 0.01}, Quat::Identity(), kind), obstacle, contacts);
  }
  ASSERT_EQ(contacts.size(), 1 + 8 + 2 + 1 + 1);
  for (size_t i = 1; i < contacts.size(); ++i) {
    EXPECT_NEAR(contacts[i].gap, 0.01, 1e-12);
    EXPECT_NEAR(contacts[i].point.z(), 0, 1e-12);
  }
}

TEST(Body, PushesAShapeThatIsWhollyInsideItOutAlongTheAxisOfMinimumPenetration) {
  const Terrain terrain({}, {BoxAt({0, 0, -2}, {10, 10, 4})});
  EXPECT_NEAR(MinGap(Probe(terrain, WheelAt({0, 0, -1}))), -1 - kRadius, 1e-12);
  EXPECT_NEAR(MinGap(Probe(terrain, ChassisAt({0, 0, -1}))), -1.1, 1e-12);
  EXPECT_VECTOR_NEAR(Probe(terrain, WheelAt({0, 0, -1}))[0].normal, Vec3::UnitZ(), 1e-12);
}

TEST(Body, ThatMovesIsWhereItsVelocitiesPutIt) {
  const Vec3 velocity(1, 2, 0.5);
  const Vec3 spin(0, 0, kPi / 4);
  TerrainBody solid = BoxAt({0, 0, -0.1}, {4, 1, 0.2});
  TerrainBody mesh = MeshOf(TrianglesOf({Vec3::Zero(), Mat3::Identity(), {2, 0.5, 0.1}}));
  for (TerrainBody body : {solid, mesh}) {
    body.motion = {{0, 0, -0.1}, Quat::Identity(), velocity, spin};
    body.friction = 0.3;
    const Terrain terrain({}, {body});
    EXPECT_NEAR(terrain.MaxBodySpeed(), velocity.norm() + spin.norm() * Vec3(2, 0.5, 0.1).norm(),
                1e-12);
    for (const ProbeKind kind : {ProbeKind::kSphere, ProbeKind::kRay}) {
      const WheelProbe wheel =
          WheelAt(2 * velocity + Vec3(0, 1.5, kRadius), Quat::Identity(), kind);
      EXPECT_TRUE(Probe(terrain, wheel, 0).empty());
      const GroundList contacts = Probe(terrain, wheel, 2);
      ASSERT_EQ(contacts.size(), 1);
      EXPECT_NEAR(contacts[0].gap, 0, 1e-12);
      EXPECT_VECTOR_NEAR(contacts[0].velocity, Vec3(velocity - Vec3(1.5 * spin.z(), 0, 0)), 1e-12);
      EXPECT_EQ(contacts[0].friction, 0.3);
    }
  }
}

TEST(Body, AmongThousandsIsFoundByItsOwnId) {
  std::vector<TerrainBody> rocks;
  for (int y = 0; y < 60; ++y) {
    for (int x = 0; x < 50; ++x)
      rocks.push_back({SphereGeometry{0.1}, {.position = Vec3(x, y, 0)}});
  }
  const Terrain terrain({}, rocks);
  for (uint32_t i = 0; i < rocks.size(); i += 7) {
    for (const ProbeKind kind : {ProbeKind::kCylinder, ProbeKind::kRay}) {
      const GroundList contacts = Probe(
          terrain, WheelAt(rocks[i].motion.position + Vec3(0, 0, 0.36), Quat::Identity(), kind));
      ASSERT_EQ(contacts.size(), 1);
      EXPECT_EQ(contacts[0].surface_id, i + 1);
    }
  }
}

TEST(Sensor, ContainsPointsAndMakesNoContacts) {
  std::vector<TerrainBody> sensors = {
      BoxAt({0, 0, 0}, {1, 1, 1}),
      {SphereGeometry{0.5}, {.position = {3, 0, 0}}},
      MeshOf(TrianglesOf({{6, 0, 0}, Rotation(kPi / 4).toRotationMatrix(), {0.5, 0.5, 0.5}}))};
  for (TerrainBody& body : sensors) body.sensor = true;
  sensors[1].name = "goal";
  const Terrain terrain({}, sensors);
  for (uint32_t i = 0; i < 3; ++i) {
    EXPECT_EQ(terrain.SensorAt(Vec3(3 * i + 0.4, 0, 0), 0), i + 1);
    EXPECT_TRUE(Probe(terrain, WheelAt(Vec3(3 * i, 0, 0.7))).empty());
  }
  EXPECT_FALSE(terrain.SensorAt({3.4, 0.4, 0}, 0));
  EXPECT_FALSE(terrain.SensorAt({6.45, 0.45, 0}, 0));
  EXPECT_EQ(terrain.NameOf(0), "terrain");
  EXPECT_EQ(terrain.NameOf(1), "bodies[0]");
  EXPECT_EQ(terrain.NameOf(2), "goal");
}

}  // namespace
}  // namespace rodasolo::test
