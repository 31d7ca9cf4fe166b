// Solids against the terrain, and the terrain's cylinders.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "collision/solids.h"

namespace rodasolo::test {
namespace {

// Two polyhedra are nearest at a vertex and a face, or within two edges.
double DistanceBetweenMeshes(const std::vector<Triangle>& first,
                             const std::vector<Triangle>& second) {
  double least = kInfinity;
  for (const Triangle& own : second) {
    for (const Vec3& corner : own) least = std::min(least, DistanceToTriangles(corner, first));
  }
  for (const Triangle& own : first) {
    for (size_t i = 0; i < 3; ++i) {
      least = std::min(least, DistanceToTriangles(own[i], second));
      const Vec3 u = own[(i + 1) % 3] - own[i];
      for (const Triangle& other : second) {
        for (size_t j = 0; j < 3; ++j) {
          const Vec3 v = other[(j + 1) % 3] - other[j];
          const Vec3 across = u.cross(v);
          const Vec3 apart = other[j] - own[i];
          const double s = apart.cross(v).dot(across) / across.squaredNorm();
          const double t = apart.cross(u).dot(across) / across.squaredNorm();
          if (s > 0 && s < 1 && t > 0 && t < 1) {
            least = std::min(least, (apart + t * v - s * u).norm());
          }
        }
      }
    }
  }
  return least;
}

HeightGrid RoughGrid(SolidRandom& random, double cell, double roughness) {
  const double slope = random.Between(-0.4, 0.4);
  return GridOf(static_cast<int>(2.2 / cell), cell, [&](double x, double) {
    return slope * x + roughness * cell * random.Between(-1, 1);
  });
}

TEST(HullOnGround, TheNearestGapIsTheDistanceAndEachContactJoinsTheSurfaces) {
  SolidRandom random;
  for (int round = 0; round < 3 * Rounds(); ++round) {
    const HeightGrid grid = RoughGrid(random, round % 4 < 2 ? 0.2 : 0.4, random.Between(0, 0.6));
    const std::vector<Triangle> ground = TrianglesOf(grid);
    const Terrain terrain =
        round % 2 == 0 ? Terrain(SurfaceOf(grid)) : Terrain({}, {MeshOf(ground)});
    const ConvexSolid hull(random.Shape(3));
    PosedSolid solid{&hull, Vec3(0, 0, 2) + 0.1 * random.Direction(), random.Axes()};
    const double gap = std::array{1e-5, 0.01, 0.08}[round % 3];
    for (int step = 0; step < 30; ++step) {
      solid.center.z() -= std::min(MinGap(Probe(terrain, solid, 0.5)), 0.5) - gap;
    }
    const GroundList contacts = Probe(terrain, solid, 0.1);
    SCOPED_TRACE(testing::Message() << "round " << round << Text(contacts));
    ASSERT_FALSE(contacts.empty());
    EXPECT_NEAR(contacts[0].gap, DistanceBetweenMeshes(TrianglesOf(solid), ground), 1e-7);
    for (const Ground& at : contacts) {
      EXPECT_TRUE(
          IsOnOrJustUnder(terrain, at.point, DistanceToTriangles(at.point, ground), hull.radius()));
      EXPECT_LT(DistanceToSurface(solid, at.point + at.gap * at.normal), 1e-6);
    }
    solid.center -= (contacts[0].gap + 1e-4) * contacts[0].normal;
    EXPECT_LT(MinGap(Probe(terrain, solid)), 0);
  }
}

TEST(HullOnGround, OfABoxsCornersSinksAsTheBoxDoes) {
  SolidRandom random;
  const Vec3 half(0.3, 0.2, 0.08);
  const ConvexSolid box(BoxGeometry{half});
  const ConvexSolid hull(HullOfBox(half));
  for (int round = 0; round < 5 * Rounds(); ++round) {
    const Terrain terrain(SurfaceOf(RoughGrid(random, 0.1, 0.2)));
    const Vec3 center(random.Between(-0.3, 0.3), 0.013, random.Between(-1, 0.1));
    const Mat3 axes = random.Axes();
    const double expected = MinGap(Probe(terrain, PosedSolid{&box, center, axes}));
    if (expected == kInfinity) continue;
    EXPECT_NEAR(MinGap(Probe(terrain, PosedSolid{&hull, center, axes})), expected,
                0.02 * std::abs(expected) + 1e-9)
        << "round " << round;
  }
}

TEST(SolidOnGround, HasTheDepthOfItsLowestPointHoweverDeepItIsSunk) {
  SolidRandom random;
  const Terrain plane(GroundPlane{});
  const Terrain grid(SurfaceOf(GridOf(41, 0.1, [](double, double) { return 0; })));
  for (int round = 0; round < 10 * Rounds(); ++round) {
    const ConvexSolid shape(random.Shape(round % 4));
    PosedSolid solid{&shape, 0.3 * random.Direction(), random.Axes()};
    const double gap = std::array{0.01, 0.0, -0.03, -0.5, -5.0}[round % 5];
    const Vec3 down = -solid.axes.row(2);
    solid.center.z() = gap + down.dot(SupportPoint(shape.geometry(), down));
    for (const Terrain* terrain : {&plane, &grid}) {
      const GroundList contacts = Probe(*terrain, solid);
      ASSERT_NEAR(MinGap(contacts), gap, 1e-7) << round;
      for (const Ground& at : contacts) {
        EXPECT_VECTOR_NEAR(at.normal, Vec3::UnitZ(), 1e-6) << round << Text(contacts);
      }
    }
  }
}

// It is 1 m long, 0.2 m wide and 0.2 m thick, with a rounded front end.
Geometry TrackSpan() {
  std::vector<Vec3> points;
  for (const double y : {-0.1, 0.1}) {
    for (const double z : {-0.1, 0.1}) points.emplace_back(-0.5, y, z);
    for (int i = 0; i <= 16; ++i) {
      points.emplace_back(0.4 + 0.1 * std::sin(kPi * i / 16), y, 0.1 * std::cos(kPi * i / 16));
    }
  }
  return ConvexHullOf(points).value().geometry;
}

TEST(TrackSpan, MeetsARockOrAnEdgeInTheMiddleOfItsUnderside) {
  const ConvexSolid span(TrackSpan());
  const Quat diamond = Rotation(0, 0, kPi / 4);
  std::vector<Terrain> terrains =
      AsSolidsAndMesh({}, {BoxAt({0, 0, -0.1 * std::sqrt(2.0)}, {0.2, 1, 0.2}, diamond)});
  const auto add = [&](const TerrainBody& body) {
    terrains.emplace_back(Surface(), std::vector{body});
  };
  add({SphereGeometry{0.05}, {.position = {0, 0, -0.05}}});
  add({CylinderGeometry{0.05, 1}, {{0, 0, -0.05}, Rotation(0, kPi / 2)}});
  terrains.emplace_back(SurfaceOf(GridOf(41, 0.05, [](double x, double) { return -std::abs(x); })));
  for (const Terrain& terrain : terrains) {
    for (const double gap : {0.01, 0.0, -0.002}) {
      const GroundList contacts = Probe(terrain, PosedSolid{&span, {0.1, 0.01, 0.1 + gap}});
      SCOPED_TRACE(testing::Message() << &terrain - terrains.data() << Text(contacts));
      ASSERT_FALSE(contacts.empty());
      for (const Ground& at : contacts) {
        EXPECT_NEAR(at.gap, gap, 1e-8 + 0.002 * std::abs(gap));  // A grid smooths deep gaps.
        EXPECT_NEAR(at.point.x(), 0, 1e-5);
        EXPECT_VECTOR_NEAR(at.normal, Vec3::UnitZ(), 1e-5);
      }
    }
  }
}

TEST(TrackSpan, IsHeldLevelAndSlidesOverAFlushSeam) {
  const ConvexSolid span(TrackSpan());
  std::vector<Terrain> terrains =
      AsSolidsAndMesh({}, {BoxAt({-1, 0, -0.5}, {2, 4, 1}), BoxAt({1, 0, -0.4}, {2, 4, 0.8})});
  terrains.emplace_back(SurfaceOf(GridOf(61, 0.07, [](double, double) { return 0; })));
  for (const Terrain& terrain : terrains) {
    for (int step = 0; step < 800; ++step) {
      const PosedSolid solid{&span,
                             {0.00401 * (step % 400) - 0.8, 0, 0.1 - 1e-5 * (step % 2)},
                             Rotation(step < 400 ? 0 : 0.3).toRotationMatrix()};
      GroundList contacts = Probe(terrain, solid);
      SCOPED_TRACE(testing::Message()
                   << &terrain - terrains.data() << " " << step << Text(contacts));
      // No contact may stop it within the next 2 cm of sliding, either way.
      for (const Ground& at : contacts) {
        ASSERT_GT(at.gap - 0.02 * std::abs(at.normal.x()), -1e-4);
      }
      std::erase_if(contacts, [](const Ground& at) { return at.gap > 1e-6; });
      ASSERT_GT(SupportMargin(contacts, solid.center), 0.04);
    }
  }
}

TEST(CylinderBody, HasContactsHeightsBoundsAndASensorVolume) {
  // It lies along Y, and rolls along X.
  TerrainBody log{CylinderGeometry{0.2, 1},
                  {{0, 0, 0.5}, Rotation(0, kPi / 2), {1, 0, 0}, {0, 5, 0}}};
  const Terrain terrain({}, {log});
  EXPECT_NEAR(*terrain.TopAt({2.12, 0.99}, 2), 0.66, 1e-9);
  EXPECT_FALSE(terrain.TopAt({2, 1.01}, 2));
  EXPECT_LE(*terrain.BottomAt({2, 0}, 2), 0.3);
  for (const ProbeKind kind : {ProbeKind::kCylinder, ProbeKind::kSphere, ProbeKind::kRay}) {
    const GroundList contacts =
        Probe(terrain, WheelAt({2, 0.8, 0.71 + kRadius}, Quat::Identity(), kind), 2);
    ASSERT_EQ(contacts.size(), kind == ProbeKind::kCylinder ? 2 : 1);
    EXPECT_NEAR(contacts[0].gap, 0.01, 1e-9);
    EXPECT_EQ(contacts[0].surface_id, 1);
    EXPECT_VECTOR_NEAR(contacts[0].velocity, Vec3(2, 0, 0), 1e-7);
  }
  log.motion = {{0, 0, 0.5}, Rotation(0, kPi / 2)};
  const GroundList under_box =
      Probe(Terrain({}, {log}), OrientedBox{{0, 0.9, 0.8}, Mat3::Identity(), {0.3, 0.2, 0.1}});
  ASSERT_EQ(under_box.size(), 2) << Text(under_box);
  EXPECT_NEAR(under_box[0].point.y() + under_box[1].point.y(), 0.7 + 1, 1e-7);

  log.sensor = true;
  const Terrain gate({}, {log});
  EXPECT_EQ(gate.SensorAt({0.14, 0.99, 0.64}, 0), 1);
  EXPECT_FALSE(gate.SensorAt({0.15, 0, 0.65}, 0));
  EXPECT_FALSE(gate.SensorAt({0, 1.01, 0.5}, 0));
}

TEST(BodyOverlapping, FindsASolidThatIsPartlyOrWhollyInsideABodyOrAroundIt) {
  SolidRandom random;
  const auto bodies_of = [](double half) {
    return std::vector<TerrainBody>{
        BoxAt(Vec3::Zero(), Vec3::Constant(2 * half)),
        {SphereGeometry{half}},
        {CylinderGeometry{half, half}},
        MeshOf(TrianglesOf(OrientedBox{.half_size = Vec3::Constant(half)}))};
  };
  for (int round = 0; round < 2 * Rounds(); ++round) {
    const ConvexSolid shape(random.Shape(round % 4));
    const Mat3 axes = random.Axes();
    const Vec3 lowest = axes * SupportPoint(shape.geometry(), -axes.row(2));
    for (const TerrainBody& body : bodies_of(3)) {
      const Terrain terrain(GroundPlane{{0, 0, 10}}, {BoxAt({20, 0, 0}, {1, 1, 1}), body});
      for (const double depth : {-0.1, 0.0, 0.0005, 0.002, 0.1, 0.4, 1.0, 3.0}) {
        EXPECT_EQ(terrain.BodyOverlapping({&shape, Vec3(0, 0, 3 - depth) - lowest, axes}, 0.001, 0),
                  depth > 0.001 ? std::optional<uint32_t>(2) : std::nullopt)
            << round << " " << body.shape.index() << " " << depth;
      }
    }
    for (const TerrainBody& pebble : bodies_of(0.002)) {
      EXPECT_EQ(Terrain({}, {pebble}).BodyOverlapping({&shape, Vec3::Zero(), axes}, 0.001, 0), 1);
    }
  }
}

TEST(BodyOverlapping, IgnoresTheSpaceUnderAnOpenMesh) {
  const ConvexSolid box(BoxGeometry{{0.3, 0.2, 0.1}});
  std::vector<Triangle> hut = TrianglesOf(OrientedBox{.half_size = {2, 2, 2}});
  std::erase_if(hut, [](const Triangle& at) { return at[0].z() + at[1].z() + at[2].z() == -6; });
  const std::vector<Triangle> sheet = TrianglesOf(GridOf(9, 1, [](double, double) { return 2; }));
  for (const std::vector<Triangle>& triangles : {hut, sheet}) {
    const Terrain terrain({}, {MeshOf(triangles)});
    EXPECT_FALSE(terrain.BodyOverlapping({&box}, 0.001, 0));
    EXPECT_EQ(terrain.BodyOverlapping({&box, {0, 0, 1.95}}, 0.001, 0), 1);
  }
}

TEST(LooseBody, IsInvisibleToTheTerrainsQueries) {
  TerrainBody rock{SphereGeometry{0.5}, {.linear_velocity = {1, 0, 0}}};
  rock.mass = 8;
  const Terrain terrain({}, {rock});
  const ConvexSolid box(BoxGeometry{{0.3, 0.2, 0.1}});
  EXPECT_TRUE(Probe(terrain, PosedSolid{&box}).empty());
  EXPECT_TRUE(Probe(terrain, WheelAt({0, 0, 0.7}, Quat::Identity(), ProbeKind::kRay)).empty());
  EXPECT_FALSE(terrain.BodyOverlapping({&box}, 0, 0));
  EXPECT_FALSE(terrain.TopAt({0, 0}, 0));
  EXPECT_FALSE(terrain.BottomAt({0, 0}, 0));
  EXPECT_FALSE(terrain.HasMovingBodyNear(Vec3::Zero(), 1, 0));
  EXPECT_EQ(terrain.MaxBodySpeed(), 0);
}

}  // namespace
}  // namespace rodasolo::test
