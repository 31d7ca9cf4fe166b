// The shapes and the ruts that a simulation gives to viewers.
#include <gtest/gtest.h>

#include <map>

#include "collision/mesh/mesh.h"
#include "io/wire/deformation.h"
#include "rodasolo/v1/simulation_service.pb.h"
#include "sim/builders/world_builder.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

TEST(Scene, GivesTheShapesWithTheirDefaultsFilledIn) {
  LoadedScenario loaded = Must(LoadYaml(R"(
terrain: {bodies: [{box: [1, 2, 3], position: [9, 0, 0]}, {sphere: 1, position: [0, 9, 0]}]}
rovers:
  - chassis: {center_of_mass: [0.1, 0, 0], collides: false}
    links: [{name: a, position: [0.2, 0, 0]}, {name: b, parent: a, position: [0.3, 0, -0.1]}]
    wheels: [{position: [0.5, 0.5, -0.2], parent: b}, {position: [-0.5, -0.5, -0.2]}]
)"));
  // A mesh replaces the sphere here, since an engine-only build cannot read one from a file.
  std::vector<TerrainBody> bodies = Must(BuildWorld(loaded, kNoLimits))->terrain().bodies();
  const Triangle triangle = {Vec3(0, 0, 0), Vec3(1, 0, 0), Vec3(0, 2, 3)};
  bodies[1].shape = std::make_shared<const TriangleMesh>(std::vector<Triangle>(1, triangle));
  const Terrain terrain(GroundPlane{}, std::move(bodies));
  std::vector<v1::GetSceneResponse> parts;
  Scene(*Must(BuildWorld(loaded, kNoLimits, &terrain))).Send([&](const v1::GetSceneResponse& part) {
    parts.push_back(part);
    return true;
  });
  ASSERT_EQ(parts.size(), 4);
  const v1::RoverShape& rover = parts[0].rover();
  EXPECT_TRUE(FromProto(rover.size()).isApprox(Vec3(1, 0.8, 0.1)));
  EXPECT_TRUE(FromProto(rover.box_center()).isApprox(Vec3(-0.1, 0, 0)));
  EXPECT_TRUE(FromProto(rover.links(1).position()).isApprox(Vec3(0.2, 0, -0.1)));
  EXPECT_TRUE(FromProto(rover.wheels(0).position()).isApprox(Vec3(0.4, 0.5, -0.2)));
  EXPECT_EQ(rover.wheels(0).parent(), 1);
  EXPECT_FALSE(rover.wheels(1).has_parent());
  EXPECT_EQ(FromProto(parts[1].body().box()), Vec3(1, 2, 3));
  EXPECT_EQ(parts[2].body().name(), "bodies[1]");
  EXPECT_EQ(parts[2].body().triangles(), 1);
  EXPECT_THAT(parts[3].triangles().corners(),
              testing::UnorderedElementsAre(0, 0, 0, 1, 0, 0, 0, 2, 3));
}

TEST(Scene, AMeshInMapCoordinatesIsDrawnWhereItCollides) {
  LoadedScenario loaded = Must(LoadYaml(R"(
terrain: {bodies: [{sphere: 1, position: [4250009, -431000, 0], rotation_deg: [0, 0, 90]}]}
rovers: [{preset: cart}]
)"));
  std::vector<TerrainBody> bodies = Must(BuildWorld(loaded, kNoLimits))->terrain().bodies();
  const Triangle triangle = {Vec3(431000.01, 4250000.02, 0), Vec3(431001, 4250000, 0),
                             Vec3(431000, 4250001, 1)};
  bodies[0].shape = std::make_shared<const TriangleMesh>(std::vector<Triangle>(1, triangle));
  const Terrain terrain(GroundPlane{}, std::move(bodies));
  std::vector<v1::GetSceneResponse> parts;
  Scene(*Must(BuildWorld(loaded, kNoLimits, &terrain))).Send([&](const v1::GetSceneResponse& part) {
    parts.push_back(part);
    return true;
  });
  ASSERT_EQ(parts.size(), 3);
  const auto& corners = parts[2].triangles().corners();
  const Vec3 drawn =
      FromProto(parts[1].body().motion().position()) + Vec3(-corners[1], corners[0], corners[2]);
  EXPECT_LT((drawn - Vec3(8.98, 0.01, 0)).norm(), 1e-6);
}

// A client's copy of a deformed surface.
struct DrawnRuts {
  void Update(Simulation& simulation) {
    const Deformation changes = Must(simulation.ReadDeformation(version));
    if (changes.whole) patches.clear();
    for (const SurfacePatch& patch : changes.patches) {
      patches[{patch.corner.x(), patch.corner.y()}] = patch;
    }
    version = changes.version;
    received = changes.patches.size();
  }

  double At(const Vec2& point) const {
    for (const auto& [corner, patch] : patches) {
      const Eigen::Array2i node =
          ((point - patch.corner).array() / patch.cell.array()).round().cast<int>();
      if (node.minCoeff() >= 0 && node.x() < patch.columns && node.y() < patch.rows) {
        return patch.offsets[node.y() * patch.columns + node.x()];
      }
    }
    return 0;
  }

  std::map<std::pair<double, double>, SurfacePatch> patches;
  uint64_t version = 0;
  size_t received = 0;
};

TEST(Scene, RutsLieWhereTheWheelsDroveAndComeOnlyAsTheyChange) {
  // A floor that does not recover keeps the depth to which the last wheel sank.
  TestRun run(Cart("soil: {bekker: {rut_firming: 0}}", "commands: [{wheel_speed: 5}]"));
  DrawnRuts ruts;
  for (int second = 0; second < 10; ++second) ruts.Update(run.Run(1).simulation());
  EXPECT_LT(ruts.received, ruts.patches.size() / 2);
  const double sinkage = run.wheel(3).sinkage();
  EXPECT_NEAR(ruts.At({1.5, 0.25}), -sinkage, 0.05 * sinkage);
  EXPECT_NEAR(ruts.At({1.5, -0.25}), -sinkage, 0.05 * sinkage);
  EXPECT_EQ(ruts.At({1.5, 0}), 0);

  Must(run.simulation().Reset());
  ruts.Update(run.simulation());
  EXPECT_TRUE(ruts.patches.empty());
}

TEST(Scene, ALargePatchTravelsWholeInMessagesOfAtMostOneMebibyte) {
  Deformation sent{.version = 7, .patches = {{1100, 700, {0.5, 0.25}, {10, 20}}}};
  const auto height = [](const Vec2& at) { return static_cast<float>(at.x() + 1000 * at.y()); };
  for (int row = 0; row < 700; ++row) {
    for (int column = 0; column < 1100; ++column) {
      sent.patches[0].offsets.push_back(height({10 + 0.5 * column, 20 + 0.25 * row}));
    }
  }
  Deformation read;
  int messages = 0;
  SendDeformation(sent, 0, [&](const v1::GetDeformationResponse& part) {
    EXPECT_LE(part.ByteSizeLong(), 1 << 20);
    return AddDeformation(part, messages++ == 0, read).ok();
  });
  size_t matches = 0;
  for (const SurfacePatch& patch : read.patches) {
    for (int i = 0; i < patch.columns * patch.rows; ++i) {
      const Eigen::Vector2i node(i % patch.columns, i / patch.columns);
      const Vec2 at = patch.corner + patch.cell.cwiseProduct(node.cast<double>());
      if (patch.offsets[i] == height(at)) ++matches;
    }
  }
  EXPECT_EQ(matches, 1100 * 700);
  EXPECT_EQ(read.version, 7);
}

}  // namespace
}  // namespace rodasolo::test
