// Planes, heights in the message, bodies, meshes and generated terrain.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "absl/strings/escaping.h"
#include "collision/heightfield/grid.h"
#include "collision/mesh/mesh.h"
#include "io/terrain_files/build.h"

namespace rodasolo::test {
namespace {

TEST(Builder, APlaneRisesAlongX) {
  EXPECT_EQ(Must(Build("")).HeightAt({3, 4}), 0);
  EXPECT_NEAR(*Must(Build("plane {slope_deg: 15}")).HeightAt({2, 9}), 2 * std::tan(Radians(15)),
              1e-12);
}

TEST(Builder, AGridCollidesWhereItsCornerPutsIt) {
  std::string heights;
  for (int v = 0; v < 33; ++v) {
    for (int u = 0; u < 65; ++u) absl::StrAppend(&heights, "heights: ", 0.1 * u + 0.2 * v, " ");
  }
  const Terrain terrain = Must(Build(
      "heightfield {columns: 65 cell {x: 1 y: 1} corner {x: 100 y: -50 z: 3} " + heights + "}"));
  const Vec3 normal(-0.0976, -0.1952, 0.9759);
  EXPECT_NEAR(*terrain.HeightAt({102, -49}), 3.4, 1e-12);
  EXPECT_NEAR(TopAt(terrain, 102, -49)->point.z(), 3.4, 1e-12);
  GroundList contacts;
  terrain.ProbeWheel({.kind = ProbeKind::kSphere,
                      .hub = Vec3(102, -49, 3.4) + 0.1 * normal,
                      .radius = 0.1,
                      .margin = 0.01},
                     0, contacts);
  ASSERT_EQ(contacts.size(), 1);
  EXPECT_NEAR(contacts[0].gap, 0, 1e-5);
  EXPECT_LT((contacts[0].normal - normal).norm(), 1e-4);
}

TEST(Builder, AnErrorHasThePathOfItsField) {
  EXPECT_THAT(Build("heightfield {}"), FailsAtField("terrain.heightfield.file"));
  EXPECT_THAT(Build("heightfield {heights: [1, 2, 3, 4, 5] columns: 2}"),
              FailsAtField("terrain.heightfield.columns"));
  EXPECT_THAT(Build("heightfield {heights: [1, 2, 3, 4] columns: 2}"),
              FailsAtField("terrain.heightfield.cell"));
  EXPECT_THAT(Build("generated {size: 1e5}"), FailsAtField("terrain.generated.cell"));
  EXPECT_THAT(Build("generated {size: 1 cell: 2}"), FailsAtField("terrain.generated.cell"));
  EXPECT_THAT(Build("bodies {sphere: 1} bodies {}"), FailsAtField("terrain.bodies[1]"));
  EXPECT_THAT(Build("bodies {mesh: '/no/rock.obj'}"), FailsAtField("terrain.bodies[0].mesh"));
}

TEST(Builder, AHeightfieldsOwnErrorsHaveRelativePaths) {
  v1::Heightfield heightfield;
  heightfield.set_file("/no/such.tif");
  const auto loaded = LoadHeightfield(heightfield, kNoLimits);
  EXPECT_THAT(loaded, FailsAtField("file"));
  EXPECT_TRUE(absl::IsNotFound(loaded.status()));
}

TEST(Builder, ABodyTurnsAboutXThenYThenZ) {
  const Terrain terrain = Must(Build(
      "bodies {box {x: 6 y: 4 z: 2} position {x: 10} rotation_deg {x: 90 z: 90} friction: 0.3}"));
  EXPECT_NEAR(TopAt(terrain, 10.9, 2.9)->point.z(), 2, 1e-12);
  EXPECT_EQ(TopAt(terrain, 10.9, 2.9)->friction, 0.3);
  EXPECT_EQ(TopAt(terrain, 11.1, 0)->surface_id, 0);
}

absl::StatusOr<Terrain> LoadMesh(const std::filesystem::path& file, const std::string& keys = "") {
  return Build("bodies {mesh: '" + file.string() + "' " + keys + "}");
}

// A triangle, one unit above the ground, in a node that raises it by another.
std::string Gltf(const std::string& uri) {
  return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0, "translation": [0, 1, 0]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri": ")" +
         uri + R"("}]})";
}

std::string GltfCorners() {
  const auto bytes =
      std::bit_cast<std::array<char, 36>>(std::array<float, 9>{0, 1, 0, 4, 1, 0, 0, 1, -4});
  return {bytes.begin(), bytes.end()};
}

TEST(Mesh, EveryFormatScaleAndUpAxisGivesTheSameGround) {
  WriteTempFile("corners.bin", GltfCorners());
  WriteTempFile("my corners.bin", GltfCorners());
  const std::vector<std::array<std::string, 3>> files = {
      {"quad.obj",
       "mtllib absent.mtl\r\nv 0 0 2\r\nv 4 0 2\r\nv 4 4 2\r\nv 0 4 2\r\nf 1 2 3 4\r\nl 1 3\r\n",
       ""},
      {"marked.obj", "\xEF\xBB\xBFv 0 0 2\nv 4 0 2\nv 0 4 2\nf 1 2 3\n", ""},
      {"y up.OBJ", "v 0 2 0\nv 4 2 0\nv 0 2 -4\nf 3 2 1\n", "mesh_up: UP_AXIS_Y"},
      {"mm.stl",
       "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 2000\nvertex 4000 0 2000\nvertex 0 "
       "4000 2000\nendloop\nendfacet\nendsolid a\n",
       "mesh_scale: 0.001"},
      {"whole.gltf",
       Gltf("data:application/octet-stream;base64," + absl::Base64Escape(GltfCorners())), ""},
      {"parts.gltf", Gltf("corners.bin"), ""},
      {"spaced.gltf", Gltf("my%20corners.bin"), ""}};
  for (const auto& [name, bytes, keys] : files) {
    const Terrain terrain = Must(LoadMesh(WriteTempFile(name, bytes), keys));
    EXPECT_NEAR(TopAt(terrain, 0.5, 3)->point.z(), 2, 1e-9) << name;
    EXPECT_EQ(TopAt(terrain, 0.5, -1)->surface_id, 0) << name;
  }
}

TEST(Mesh, AFileWithNoGroundInItIsRefusedByName) {
  WriteTempFile("corners.bin", GltfCorners());
  EXPECT_THAT(LoadMesh(WriteTempFile("rock.fbx", "x")), FailsWith("rock.fbx"));
  EXPECT_THAT(LoadMesh(WriteTempFile("junk.glb", "not a mesh at all")), FailsWith("junk.glb"));
  EXPECT_THAT(LoadMesh(WriteTempFile("thin.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n")),
              FailsWith("thin.obj"));
  EXPECT_THAT(LoadMesh(WriteTempFile("nan.obj", "v 0 0 0\nv 1 0 nan\nv 2 1 0\nf 1 2 3\n")),
              FailsWith("nan.obj"));
  EXPECT_THAT(LoadMesh(WriteTempFile("inner/out.gltf", Gltf("../corners.bin"))),
              FailsWith("out.gltf"));
}

TEST(Mesh, TheLavaYardHasItsListedValuesAndCarriesAWheelAcrossIt) {
  SKIP_WITHOUT_DATA("terrain/marsyard2021_lava.obj");
  const Terrain terrain =
      Must(LoadMesh(DataPath("terrain/marsyard2021_lava.obj"), "position {z: 1}"));
  const TriangleMesh& mesh =
      *std::get<std::shared_ptr<const TriangleMesh>>(terrain.bodies()[0].shape);
  EXPECT_EQ(mesh.size(), 13836);
  EXPECT_NEAR(mesh.bounds().low.z(), -0.094034, 1e-6);
  EXPECT_NEAR(mesh.bounds().high.z(), 4.450318, 1e-6);

  // Along the southern flow, the wheel goes a millimetre on the tangent and is set down again.

  WheelProbe wheel{.hub = {1, -11.5, 10}, .radius = 0.25, .width = 0.2, .margin = 20};
  GroundList contacts;
  for (int step = -20; step < 5000; ++step) {
    contacts.clear();
    terrain.ProbeWheel(wheel, 0, contacts);
    ASSERT_FALSE(contacts.empty()) << step;
    const Ground& nearest = contacts[0];
    wheel.hub -= nearest.gap * nearest.normal;
    if (step < 0) continue;
    ASSERT_EQ(nearest.surface_id, 1) << step;
    ASSERT_NEAR(nearest.gap, 0, 1e-3) << step;
    wheel.hub += 1e-3 * wheel.axle.cross(nearest.normal);
    wheel.margin = 0.03;
  }
  EXPECT_GT(wheel.hub.x(), 5.5);
}

TEST(Generated, HasTheAskedSlopeAndReliefAndAClearStart) {
  const Terrain hills = Must(Build("generated {seed: 1 slope_deg: 10 relief: 0.2 craters: 0}"));
  HeightGrid grid = GridOf(hills);
  EXPECT_EQ(grid.columns, 401);
  double squares = 0;
  ForEachNode(
      grid, [&](double x, double, double z) { squares += Square(z - x * std::tan(Radians(10))); });
  EXPECT_NEAR(std::sqrt(squares / (401 * 401)), 0.2, 1e-9);

  const Terrain crowded =
      Must(Build("generated {seed: 2 slope_deg: -70 craters: 300 rocks: 5000}"));
  EXPECT_EQ(crowded.bodies().size(), 5000);
  for (int i = 0; i < 2000; ++i) {
    const Vec2 at = 2.35 * std::sqrt(i / 2000.0) * Vec2(std::cos(i), std::sin(i));
    ASSERT_NEAR(TopAt(crowded, at.x(), at.y())->point.z(), -at.x() * std::tan(Radians(70)), 1e-9);
  }
}

TEST(Generated, ACraterIsABowlATenthAsDeepAsItIsWideInARaisedRim) {
  HeightGrid grid =
      GridOf(Must(Build("generated {seed: 4 size: 30 cell: 0.05 relief: 0 craters: 1}")));
  Vec3 floor = Vec3::Zero();
  Vec3 rim = Vec3::Zero();
  ForEachNode(grid, [&](double x, double y, double z) {
    if (z < floor.z()) floor = Vec3(x, y, z);
    if (z > rim.z()) rim = Vec3(x, y, z);
  });
  const double diameter = 2 * (rim - floor).head<2>().norm();
  EXPECT_GT(diameter, 8.0 / 5 - 0.1);
  EXPECT_NEAR((rim.z() - floor.z()) / diameter, 0.1, 0.005);
  EXPECT_NEAR(rim.z() / diameter, 0.025, 0.002);
}

TEST(Generated, RocksComeAfterTheScenariosBodiesAndMoveNothingElse) {
  const Terrain bare = Must(Build("generated {seed: 5 size: 20}"));
  const Terrain rocky = Must(Build("generated {seed: 5 size: 20 rocks: 30} bodies {sphere: 1}"));
  EXPECT_EQ(GridOf(bare).heights, GridOf(rocky).heights);
  EXPECT_NE(GridOf(bare).heights, GridOf(Must(Build("generated {seed: 6 size: 20}"))).heights);
  EXPECT_EQ(rocky.NameOf(1), "bodies[0]");
  EXPECT_EQ(rocky.NameOf(2), "rocks[0]");
  for (size_t i = 1; i < rocky.bodies().size(); ++i) {
    const Vec2 at = rocky.bodies()[i].motion.position.head<2>();
    EXPECT_GT(TopAt(rocky, at.x(), at.y())->point.z(), *rocky.HeightAt(at) + 0.01);
  }
}

// Saved scenarios name their terrain by its seed, so these bits may never change.
TEST(Generated, HasTheSameBitsOnEveryPlatform) {
  const Terrain terrain = Must(Build("generated {seed: 7 size: 20 slope_deg: 7 rocks: 20}"));
  uint64_t hash = 0;
  const auto add = [&](double value) {
    hash = std::rotl(hash, 7) * 31 + std::bit_cast<uint64_t>(value);
  };
  std::ranges::for_each(GridOf(terrain).heights, add);
  for (const TerrainBody& rock : terrain.bodies()) {
    std::ranges::for_each(rock.motion.position, add);
    std::ranges::for_each(rock.motion.orientation.coeffs(), add);
  }
  EXPECT_EQ(hash, 13363618902685062960U);
}

}  // namespace
}  // namespace rodasolo::test
