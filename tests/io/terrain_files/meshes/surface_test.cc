// The top of a mesh as a height grid.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "collision/heightfield/grid.h"
#include "io/terrain_files/mesh_surface.h"
#include "io/terrain_files/meshes/mesh_files.h"

namespace rodasolo::test {
namespace {

absl::StatusOr<Elevation> TopOf(const Triangles& triangles, const ElevationOptions& options = {},
                                const ResourceLimits& limits = kNoLimits) {
  return ReadMeshSurface(WriteTempFile("top.obj", ObjText(triangles)), options, limits);
}

Triangles Joined(Triangles first, const Triangles& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Triangles LevelSquare(double side, double z) {
  return GriddedMesh(2, 2, [=](int i, int j) { return Vec3(side * i, side * j, z); });
}

// Compares each node with a ray that is cast down on the mesh.
void ExpectNodesOnTop(HeightGrid grid, const Triangles& triangles) {
  const TriangleMesh mesh(triangles);
  ForEachNode(grid, [&](double x, double y, double z) {
    Ray ray{.origin = {x, y, 100}, .direction = -Vec3::UnitZ(), .end = 200};
    ASSERT_EQ(mesh.Cast(Vec3::Zero(), Mat3::Identity(), ray), !std::isnan(z)) << x << " " << y;
    if (std::isnan(z)) return;
    ASSERT_NEAR(z, 100 - ray.end, 1e-8) << x << " " << y;
  });
}

TEST(MeshSurface, AGriddedMeshGivesItsOwnNodesWhereverItLies) {
  const auto height = [](int i, int j) { return std::sin(i) * std::cos(2 * j); };
  const auto hills = [&](const Vec2& corner) {
    return GriddedMesh(21, 9, [&](int i, int j) {
      // Rounded to millimetres, as files are.
      return Vec3(corner.x() + std::round(i * 1000 / 3.0) / 1000, corner.y() + 0.5 * j,
                  height(i, j));
    });
  };
  const Elevation near = Must(TopOf(hills({3, -7})));
  const Elevation far = Must(TopOf(hills({431000, 4250000})));
  EXPECT_EQ(near.grid.corner, Vec2(3, -7));
  EXPECT_THAT(near.warnings, testing::IsEmpty());
  EXPECT_LT((far.grid.corner - Vec2(-3.3335, -2)).norm(), 1e-9);
  EXPECT_THAT(far.warnings, testing::ElementsAre(testing::HasSubstr("4250002")));
  for (const HeightGrid& grid : {near.grid, far.grid}) {
    ASSERT_EQ(grid.columns, 21);
    ASSERT_EQ(grid.rows, 9);
    for (int i = 0; i < 21 * 9; ++i) EXPECT_EQ(grid.heights[i], height(i % 21, i / 21));
  }
}

TEST(MeshSurface, EachNodeIsOnTheHighestFaceOrHasNoData) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> place(-5, 5);
  Triangles heap(40);
  for (Triangle& corners : heap) {
    for (Vec3& corner : corners) {
      for (double& x : corner) x = place(random);
    }
  }
  const HeightGrid grid = Must(TopOf(heap, {.cell = Vec2(0.11, 0.23)})).grid;
  EXPECT_EQ(grid.cell, Vec2(0.11, 0.23));
  ExpectNodesOnTop(grid, heap);
}

TEST(MeshSurface, AStepInACoarseMeshStaysSteep) {
  const Elevation top = Must(TopOf(Joined(LevelSquare(4, 0), CuboidMesh({1, 1, 0}, {2, 2, 1}))));
  EXPECT_EQ(GridHeightAt(top.grid, {0.98, 1.5}), 0);
  EXPECT_EQ(GridHeightAt(top.grid, {1.01, 1.5}), 1);
}

TEST(MeshSurface, OnlyAirUnderTheTopIsAnOverhang) {
  const Triangles floor = LevelSquare(8, 0);
  const Triangles slab = CuboidMesh({0, 0, -1}, {8, 8, 0});
  const Triangles sunk = CuboidMesh({1, 1, -0.5}, {3, 3, 1});
  const Triangles bridge = CuboidMesh({1, 1, 1}, {3, 3, 1.5});
  for (const Triangles& solid : {slab, Joined(floor, sunk), Joined(slab, sunk)}) {
    EXPECT_THAT(Must(TopOf(solid)).warnings, testing::IsEmpty());
  }
  for (const Triangles& hollow :
       {Joined(floor, bridge), Joined(slab, bridge), Joined(floor, LevelSquare(2, 1))}) {
    EXPECT_THAT(Must(TopOf(hollow)).warnings, testing::ElementsAre(testing::HasSubstr(" 4 m²")));
  }
}

TEST(MeshSurface, AMeshWithYUpNamesTheKeyThatLaysItDown) {
  const auto ground = [](double rise) {
    return GriddedMesh(2, 2, [=](int i, int j) { return Vec3(10 * i, rise * j, -10 * j); });
  };
  EXPECT_THAT(TopOf(ground(0)), FailsWith("mesh_up: y"));
  EXPECT_THAT(Must(TopOf(ground(1))).warnings, testing::Contains(testing::HasSubstr("mesh_up: y")));
  const Elevation laid = Must(TopOf(ground(1), {.mesh = {.scale = 2, .y_is_up = true}}));
  EXPECT_NEAR(*GridHeightAt(laid.grid, {3, 15}), 1.5, 1e-12);
}

TEST(MeshSurface, TheDefaultCellKeepsWithinTheLimitsAndAGivenOneIsRefused) {
  ResourceLimits limits = kNoLimits;
  limits.terrain_node_policy = [](uint64_t count) {
    return count > 5000 ? absl::ResourceExhaustedError("has too many nodes") : absl::OkStatus();
  };
  const Triangles shard = {{Vec3(0, 0, 0), Vec3(9, 1.7, 1), Vec3(2.3, 8, 2)}};
  const Elevation top = Must(TopOf(shard, {}, limits));
  EXPECT_THAT(top.grid.heights.size(), testing::AllOf(testing::Gt(1250), testing::Le(5000)));
  EXPECT_THAT(top.warnings, testing::SizeIs(1));
  const Triangles ridges = GriddedMesh(41, 41, [](int i, int j) { return Vec3(i, j, i % 2); });
  EXPECT_EQ(Must(TopOf(ridges, {}, limits)).grid.columns, 41);
  EXPECT_TRUE(absl::IsResourceExhausted(TopOf(shard, {.cell = Vec2(0.1, 0.1)}, limits).status()));
  EXPECT_THAT(TopOf(shard, {.cell = Vec2(1e-300, 1e-300)}), FailsWith("cell"));
  EXPECT_THAT(TopOf(shard, {.cell = Vec2(20, 20)}), FailsWith("cell"));
  EXPECT_THAT(TopOf(shard, {.size = Vec2(1, 1)}), FailsWith("size"));
}

TEST(MeshSurface, TheLavaYardsNodesAreOnItsFaces) {
  SKIP_WITHOUT_DATA("terrain/marsyard2021_lava.obj");
  const std::string path = DataPath("terrain/marsyard2021_lava.obj");
  ExpectNodesOnTop(Must(ReadMeshSurface(path, {}, kNoLimits)).grid,
                   Must(MeshReader().ReadTriangles(path, {}, kNoLimits)));
}

}  // namespace
}  // namespace rodasolo::test
