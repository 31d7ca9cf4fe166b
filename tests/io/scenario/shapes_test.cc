// Colliders, wheels' meshes, rovers with no wheels, and the limits on them.
#include "absl/strings/str_replace.h"
#include "io/meshes/collider_bounds.h"
#include "io/meshes/mesh_keys.h"
#include "io/scenario/load.h"
#include "io/scenario/mesh_files.h"
#include "support/readers.h"

namespace rodasolo::test {
namespace {

using ::testing::HasSubstr;

std::string ObjFile(const std::string& text) {
  static int count = 0;
  return WriteTempFile(absl::StrCat("shape", ++count, ".obj"), text).string();
}

absl::StatusOr<LoadedScenario> TryRover(const std::string& keys) {
  return LoadText("rovers: [{" + keys + "}]");
}

absl::StatusOr<LoadedScenario> TryWheelMesh(const std::string& obj, const std::string& keys = "") {
  return TryRover("every_wheel: {mesh: {file: " + ObjFile(obj) + ", " + keys + "}}");
}

std::string Repeated(const std::string& item, int count) {
  std::string list;
  for (int i = 0; i < count; ++i) list += item + ", ";
  return "[" + list + "]";
}

double EnclosedVolume(const v1::Mesh& mesh) {
  const auto at = [&](int i) { return Vec3(mesh.vertices().data() + 3 * mesh.triangles(i)); };
  double volume = 0;
  for (int i = 0; i < mesh.triangles_size(); i += 3)
    volume += at(i).dot(at(i + 1).cross(at(i + 2)));
  return volume / 6;
}

TEST(Colliders, AMeshBecomesItsHullInMetresWithZUpAndKeepsItsOrigin) {
  SKIP_WITHOUT_MESH_READERS();
  const std::string file = ObjFile(BoxObj({100, 200, 300}) + "v 50 50 50\nf 1 2 9\n");
  const v1::Collider collider = LoadRover("chassis: {colliders: [{mesh: " + file +
                                          ", mesh_scale: 0.001, mesh_up: y, position: [1, 0, 0]}]}")
                                    .chassis()
                                    .colliders(0);
  EXPECT_EQ(collider.hull().vertices_size(), 3 * 8);
  EXPECT_THAT(BoundsOfVertices(collider.hull()).min(), IsAt(0, -0.3, 0));
  EXPECT_THAT(BoundsOfVertices(collider.hull()).max(), IsAt(0.1, 0, 0.2));
  EXPECT_THAT(collider.position(), IsAt(1, 0, 0));
  EXPECT_THAT(Must(TryRover("chassis: {colliders: [{mesh: " + file + "}]}")).warnings,
              ::testing::ElementsAre(HasSubstr("mesh_scale: 0.001")));
}

TEST(Colliders, AFineMeshIsReducedTo256Vertices) {
  SKIP_WITHOUT_MESH_READERS();
  const std::string file = ObjFile(PrismObj({.sides = 400}));
  const v1::Mesh hull =
      LoadRover("chassis: {colliders: [{mesh: " + file + "}]}").chassis().colliders(0).hull();
  EXPECT_LE(hull.vertices_size(), 3 * 256);
  EXPECT_LT((BoundsOfVertices(hull).sizes() - Vec3(0.2, 0.08, 0.2)).norm(), 0.001);
}

TEST(Colliders, AListReplacesTheBasesAndNoneClearsIt) {
  const v1::Rover rover = LoadRover(R"(preset: lander, links: [{name: leg_rr, colliders: none},
    {name: leg_fr, colliders: [{sphere: 0.1}, {cylinder: [0.02, 0.5]}]}, {name: leg_fl, mass: 1}])");
  EXPECT_TRUE(rover.links(0).colliders(0).has_cylinder());
  ASSERT_EQ(rover.links(1).colliders_size(), 2);
  EXPECT_EQ(rover.links(1).colliders(1).cylinder().length(), 0.5);
  EXPECT_EQ(rover.links(3).colliders_size(), 0);
  EXPECT_EQ(rover.links(0).colliders(0).name(), "leg_fl");
  EXPECT_EQ(rover.links(1).colliders(1).name(), "leg_fr_2");
  EXPECT_EQ(LoadRover("chassis: {colliders: [{sphere: 1}]}").chassis().colliders(0).name(),
            "chassis_1");
}

TEST(Colliders, AnErrorNamesTheEntryThatTheUserWrote) {
  const std::string flat = ObjFile("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const std::string huge = ObjFile(BoxObj({2000, 1, 1}));
  for (const auto& [keys, field] : std::vector<std::pair<std::string, std::string>>{
           {"mesh: absent.stl", "mesh"},
           {"mesh: ''", "mesh"},
           {"mesh: " + flat, "mesh"},
           {"mesh: " + huge, "mesh"},
           {"sphere: 1, mesh_scale: 2", "mesh_scale"},
           {"cylinder: [1, 0]", "cylinder.length"},
           {"hull: {vertices: [0, 0, 0, 1]}", "hull.vertices"}}) {
    EXPECT_THAT(TryRover("preset: leo, links: [{name: rocker_r, colliders: [{" + keys + "}]}]"),
                FailsWith("a.yaml:1: rovers[0].links[0].colliders[0]." + field));
  }
}

TEST(Colliders, AnglesSurviveARoundTripThroughTheirRotation) {
  for (const double y : {-90.0, -89.9998, -30.0, 0.0, 60.0, 90.0, 90.0002, 150.0}) {
    v1::Vec3 angles;
    ToProto(Vec3(25, y, -110), &angles);
    const Quat rotation = OrientationOfAngles(angles);
    ToProto(AnglesOfOrientation(rotation.toRotationMatrix()), &angles);
    EXPECT_LT(OrientationOfAngles(angles).angularDistance(rotation), 1e-9) << y;
  }
}

TEST(WheelMeshes, AFileBecomesAWeldedSurfaceThatFacesOutward) {
  SKIP_WITHOUT_MESH_READERS();
  const std::string obj = PrismObj({.radius = 100, .width = 80, .axle = 2});
  for (const std::string& text : {obj, absl::StrReplaceAll(obj, {{"-3 -2 -1", "-1 -2 -3"}})}) {
    const v1::Rover rover =
        Must(TryWheelMesh(text, "scale: 0.001, rotation_deg: [90, 0, 0]")).scenario.rovers(0);
    const v1::Mesh& surface = rover.wheels(3).mesh().surface();
    EXPECT_EQ(surface.vertices_size(), 3 * (2 * 24 + 2));
    EXPECT_NEAR(BoundsOfVertices(surface).sizes().y(), 0.08, 1e-8);
    EXPECT_NEAR(EnclosedVolume(surface), 12 * 0.01 * std::sin(kPi / 12) * 0.08, 1e-9);
  }
}

TEST(WheelMeshes, AMisfitIsGivenItsLikelyCause) {
  SKIP_WITHOUT_MESH_READERS();
  const std::string good = PrismObj({});
  const std::string flipped = good.substr(0, good.size() - 9) + "-1 -2 -3\n";
  for (const auto& [obj, cause] : std::vector<std::pair<std::string, std::string>>{
           {PrismObj({.radius = 100, .width = 80}), "scale: 0.001"},
           {PrismObj({.radius = 3.94, .width = 3.15, .axle = 0}), "scale: 0.0254"},
           {PrismObj({.axle = 0}), "rotation_deg: [0, 0, 90]"},
           {PrismObj({.axle = 2}), "rotation_deg: [90, 0, 0]"},
           {PrismObj({.center = {0, 0.04, 0}}), "origin"},
           {PrismObj({.radius = 0.2}), "radius"},
           {good.substr(0, good.size() - 11), "closed"},
           {flipped, "normals"}}) {
    const auto loaded = TryWheelMesh(obj);
    EXPECT_THAT(loaded, FailsWith("a.yaml:1: rovers[0].every_wheel.mesh.file"));
    EXPECT_THAT(loaded, FailsWith(cause));
  }
  // Curiosity's wheel is nearly as wide as it is high.
  EXPECT_THAT(TryRover("preset: curiosity, every_wheel: {mesh: {file: " +
                       ObjFile(PrismObj({.radius = 0.25, .width = 0.4, .axle = 2})) + "}}"),
              FailsWith("rotation_deg"));
  EXPECT_THAT(TryRover("preset: cart, wheels: [{name: rr, radius: 0.2}], every_wheel: {mesh: " +
                       ("{file: " + ObjFile(good)) + "}}"),
              FailsWith("radius 0.2"));
  EXPECT_THAT(TryRover("every_wheel: {mesh: {surface: {triangles: [0, 1, 2]}}}"),
              FailsWith("every_wheel.mesh.surface"));
}

TEST(Shapes, ALoadedScenarioNeedsNoFileAndLoadsAsItself) {
  SKIP_WITHOUT_MESH_READERS();
  const std::string wheel = ObjFile(PrismObj({.axle = 0}));
  v1::ScenarioSource source;
  *source.mutable_scenario() =
      Must(LoadText("rovers: [{every_wheel: {mesh: {rotation_deg: [0, 0, 90], file: " + wheel +
                    "}}}, {preset: none, chassis: {colliders: [{mesh: " + wheel + "}]}}]"))
          .scenario;
  ResourceLimits no_files = kNoLimits;
  no_files.file_policy = nullptr;
  const std::string text = ToYaml(source.scenario());
  EXPECT_EQ(ToYaml(Must(LoadScenario(source, no_files)).scenario), text);
  source.set_text(text);
  EXPECT_EQ(ToYaml(Must(LoadScenario(source, no_files)).scenario), text);
}

TEST(Overrides, EitherOfTwoAlternativesReplacesTheOther) {
  const v1::Rover rover = LoadRover(R"(
    preset: viper, every_wheel: {tyre_pressure: 2e4, suspension: {stiffness: 900, damping: 70}},
    wheels: [{name: fl, radial_stiffness: 5e4}])");
  EXPECT_EQ(rover.wheels(0).radial_stiffness(), 5e4);
  EXPECT_EQ(rover.wheels(1).tyre_pressure(), 2e4);
  EXPECT_EQ(rover.wheels(1).suspension().stiffness(), 900);
  EXPECT_EQ(rover.wheels(1).suspension().damping(), 70);
}

TEST(NoWheels, OnlyThePresetNoneLeavesOutTheCartsWheels) {
  const std::string ball = "chassis: {colliders: [{sphere: 0.2, position: [0, 0, 1]}]}";
  EXPECT_EQ(LoadRover(ball).wheels_size(), 4);
  EXPECT_EQ(LoadRover("preset: null, " + ball).wheels_size(), 4);
  for (const std::string none : {"none", "'none'"}) {
    const v1::Rover rover = LoadRover(absl::StrCat("preset: ", none, ", ", ball));
    EXPECT_EQ(rover.wheels_size(), 0);
    EXPECT_THAT(rover.chassis().size(), IsAt(0.4, 0.4, 0.4));
    EXPECT_THAT(rover.chassis().box_center(), IsAt(0, 0, 1));
    EXPECT_TRUE(rover.chassis().has_collides() && !rover.chassis().collides());
    EXPECT_THAT(TryRover("preset: " + none), FailsWith("a.yaml:1: rovers[0] "));
  }
  EXPECT_EQ(LoadRover("preset: none, wheels: [{position: [0, 0, 0]}]").wheels_size(), 1);
  EXPECT_FALSE(LoadRover("preset: none, chassis: {size: [1, 1, 1]}").chassis().has_collides());
}

TEST(SizeLimits, CollidersAndLooseBodiesHaveFixedLimits) {
  const auto landers = [](int more) {
    return TryRover("preset: lander, chassis: {colliders: " + Repeated("{sphere: 1}", more) + "}");
  };
  Must(landers(252));
  EXPECT_TRUE(absl::IsResourceExhausted(landers(253).status()));
  const std::string rocks =
      "terrain: {generated: {rocks: 9000, loose_rocks: true}, rocks: {count: 1000, loose: true}";
  Must(LoadText(rocks + ", bodies: [{sphere: 1}]}"));
  EXPECT_TRUE(
      absl::IsResourceExhausted(LoadText(rocks + ", bodies: [{sphere: 1, mass: 1}]}").status()));
}

TEST(SizeLimits, AServerCountsCollidersAndLooseBodiesAsWheels) {
  ResourceLimits limits = kNoLimits;
  limits.wheel_policy = [](uint64_t count) {
    return count <= 800 ? absl::OkStatus() : absl::ResourceExhaustedError("too many");
  };
  const auto load = [&](const std::string& text) {
    v1::ScenarioSource source;
    source.set_text(text);
    return LoadScenario(source, limits).status();
  };
  Must(load("rovers: " + Repeated("{preset: lander}", 200)));
  EXPECT_THAT(load("rovers: " + Repeated("{preset: lander}", 201)), FailsWith("too many"));
  const std::string on_three = "{preset: lander, links: [{name: leg_fl, colliders: none}]}";
  Must(load("#" + std::string(20000, ' ') + "\nrovers: " + Repeated(on_three, 266)));
  Must(load("terrain: {rocks: {count: 796, loose: true}}"));
  EXPECT_THAT(load("terrain: {rocks: {count: 797, loose: true}}"), FailsWith("too many"));
}

TEST(SizeLimits, RepeatingAWheelsMeshCountsEachCopy) {
  v1::ScenarioSource source;
  v1::Rover& rover = *source.mutable_scenario()->add_rovers();
  v1::Mesh& surface = *rover.mutable_every_wheel()->mutable_mesh()->mutable_surface();
  surface.mutable_triangles()->Resize(3 * 200'001, 0);
  EXPECT_THAT(LoadScenario(source, kNoLimits), FailsWith("200000"));
  surface.mutable_triangles()->Resize(3 * 5000, 0);
  for (int i = 0; i < 401; ++i) rover.add_wheels()->mutable_position();
  EXPECT_THAT(LoadScenario(source, kNoLimits), FailsWith("2000000"));
}

}  // namespace
}  // namespace rodasolo::test
