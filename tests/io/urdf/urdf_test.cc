#include <array>
#include <fstream>
#include <numbers>
#include <sstream>

#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "io/meshes/collider_bounds.h"
#include "io/scenario/mesh_files.h"
#include "io/urdf/load_urdf.h"
#include "support/readers.h"

namespace rodasolo::test {
namespace {

constexpr const char* kHalfTurn = "3.141592653589793";
// Its package is renamed, so that its meshes are absent even if a checkout is nearby.
std::string LeoUrdf() {
  return absl::StrReplaceAll(
      (std::ostringstream() << std::ifstream(DataPath("urdf/leo.urdf")).rdbuf()).str(),
      {{"leo_description", "absent_description"}});
}

TEST(Urdf, LeoHasItsListedMassAndGeometry) {
  SKIP_WITHOUT_DATA("urdf/leo.urdf");
  const auto [leo, warnings] = Import(LeoUrdf());
  EXPECT_NEAR(TotalMass(leo), 5.495, 5e-4);
  const v1::Rover preset = LoadRover("preset: leo");
  ASSERT_EQ(leo.wheels_size(), 4);
  EXPECT_EQ(leo.wheels(0).name(), "wheel_FL_link");
  for (int i = 0; i < 4; ++i) {
    const v1::Wheel& wheel = leo.wheels(i);
    const v1::Vec3& hub = preset.wheels(i).position();
    EXPECT_THAT(wheel.position(), IsAt(hub.x(), hub.y(), hub.z()));
    EXPECT_EQ(wheel.radius(), 0.0625);
    EXPECT_NEAR(wheel.width(), 0.07, 1e-12);
    EXPECT_NEAR(wheel.spin_inertia(), 0.0004716, 1e-12);
    EXPECT_EQ(wheel.max_torque(), 2);
    EXPECT_EQ(wheel.max_speed(), 6);
  }
  EXPECT_GT(leo.chassis().box_center().z() - leo.chassis().size().z() / 2, 0.0625);
  EXPECT_THAT(warnings, HasSubstr("to free them): rocker_L_joint, rocker_R_joint"));
  EXPECT_THAT(warnings, HasSubstr("Chassis_outline.stl"));
  EXPECT_FALSE(leo.chassis().has_collides());
  EXPECT_EQ(leo.chassis().colliders_size(), 0);
}

TEST(Urdf, LeosRockersTurnOppositeWaysOnceTheyAreRevolute) {
  SKIP_WITHOUT_DATA("urdf/leo.urdf");
  const v1::Rover leo =
      Import(absl::StrReplaceAll(LeoUrdf(),
                                 {{R"(_L_joint" type="fixed)", R"(_L_joint" type="revolute)"},
                                  {R"(_R_joint" type="fixed)", R"(_R_joint" type="revolute)"}}))
          .rover;
  ASSERT_EQ(leo.links_size(), 2);
  ASSERT_EQ(leo.couplings_size(), 1);
  EXPECT_NEAR(leo.couplings(0).ratio() * leo.links(0).axis().y() * leo.links(1).axis().y(), -1,
              1e-12);
  EXPECT_FALSE(leo.links(0).has_servo() || leo.links(1).has_servo());
  EXPECT_EQ(leo.wheels(2).parent(), "rocker_L_link");
  EXPECT_NEAR(TotalMass(leo), 5.495, 5e-4);
}

TEST(Urdf, FixedLinksMergeByTheParallelAxisTheorem) {
  // 6 kg at the origin and 3 kg at (3, 0, 1.5): the reduced mass is 2 kg. The second's joint is
  // turned 90° and its inertial frame -45° about Z, which leaves its tensor turned 45°.
  const Part payload = {
      .name = "payload",
      .type = "fixed",
      .xyz = "2 0 1.5",
      .link = Inertial(3, R"(xyz="0 -1 0" rpy="0 0 -0.7853981633974483")", 2, 4, 5),
      .rpy = "0 0 1.5707963267948966"};
  const v1::Chassis chassis = Import(Urdf(WithRearAxle({payload}), Inertial(6))).rover.chassis();
  EXPECT_EQ(chassis.mass(), 9);
  EXPECT_THAT(chassis.center_of_mass(), IsAt(1, 0, 0.5));
  EXPECT_NEAR(chassis.inertia().xx(), 1 + 3 + 2 * 1.5 * 1.5, 1e-9);
  EXPECT_NEAR(chassis.inertia().yy(), 1 + 3 + 2 * (3 * 3 + 1.5 * 1.5), 1e-9);
  EXPECT_NEAR(chassis.inertia().zz(), 1 + 5 + 2 * 3 * 3, 1e-9);
  EXPECT_NEAR(chassis.inertia().xy(), (2 - 4) / 2.0, 1e-9);
  EXPECT_NEAR(chassis.inertia().xz(), -2 * 3 * 1.5, 1e-9);
  EXPECT_NEAR(chassis.inertia().yz(), 0, 1e-9);
}

TEST(Urdf, AWheelIsFoundInAnyFrameAndCentredOnItsTyre) {
  const Part turned = {.name = "front",
                       .type = "revolute",
                       .xyz = "0.5 0.2 0",
                       .axis = "0 0 1",
                       .joint = Limit(-1e16, 1e16),
                       .link = Inertial(1, "", 3, 3, 5) + R"(
    <visual><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.12" length="0.04"/></geometry></visual>
    <visual><geometry><cylinder radius="0.01" length="0.3"/></geometry></visual>)",
                       .rpy = "1.5707963267948966 0 0"};
  const v1::Rover rover = Import(Urdf(WithRearAxle({turned}))).rover;
  ASSERT_EQ(rover.wheels_size(), 3);
  EXPECT_THAT(rover.wheels(0).position(), IsAt(0.5, 0.15, 0));
  EXPECT_EQ(rover.wheels(0).radius(), 0.12);
  EXPECT_NEAR(rover.wheels(0).width(), 0.04, 1e-12);
  EXPECT_NEAR(rover.wheels(0).spin_inertia(), 5, 1e-12);
  EXPECT_EQ(rover.wheels(1).name(), "b");  // The left one.
}

TEST(Urdf, TheScenarioSuppliesWhatTheFileLacks) {
  const std::string xml = Urdf({{.name = "w", .link = ""}}, "");
  EXPECT_THAT(LoadUrdf(xml), FailsWith("every_wheel: {radius: R, width: W}"));
  const std::string size =
      "every_wheel: {width: 0.1, grousers: {count: 8}}, wheels: [{name: w, radius: 0.2}]";
  EXPECT_THAT(LoadUrdf(xml, size), FailsWith("chassis: {mass: M}"));
  const v1::Rover rover = Import(xml, size + ", chassis: {mass: 4}").rover;
  EXPECT_EQ(rover.wheels(0).radius(), 0.2);
  EXPECT_EQ(rover.wheels(0).grousers().count(), 8);
  EXPECT_EQ(TotalMass(rover), 4);
  EXPECT_FALSE(rover.chassis().has_inertia());
}

TEST(Urdf, VerticalJointsAboveAWheelBecomeItsStrutAndSteeringInEitherOrder) {
  Part strut = {.name = "strut",
                .type = "prismatic",
                .axis = "0 0 -1",
                .joint = Limit(-0.06, 0.04) + R"(<dynamics damping="50"/>)"};
  Part knuckle = {
      .name = "knuckle", .type = "revolute", .axis = "0 0 1", .joint = Limit(-0.5, 0.5)};
  for (const bool strut_first : {true, false}) {
    strut.parent = strut_first ? "base" : "knuckle";
    knuckle.parent = strut_first ? "strut" : "base";
    const Part front = WheelPart("front", strut_first ? "knuckle" : "strut", "0.5 0.1 0");
    const v1::Rover rover = Import(Urdf(WithRearAxle({strut, knuckle, front}))).rover;
    const v1::Wheel& wheel = rover.wheels(0);
    EXPECT_EQ(rover.links_size(), 0);
    EXPECT_FALSE(wheel.has_parent());
    EXPECT_EQ(TotalMass(rover), 15);
    EXPECT_EQ(wheel.mass(), strut_first ? 3 : 2);
    EXPECT_THAT(wheel.position(), IsAt(0.5, 0.1, -0.04));
    EXPECT_NEAR(wheel.suspension().travel(), 0.1, 1e-12);
    EXPECT_EQ(wheel.suspension().damping(), 50);
    // A spring sags by g/ω², here back to the file's zero.
    EXPECT_NEAR(9.81 / std::pow(2 * std::numbers::pi * wheel.suspension().frequency(), 2), 0.04,
                1e-9);
    EXPECT_NEAR(wheel.steering().max_angle_deg(), 28.648, 1e-3);
    EXPECT_EQ(wheel.steering().max_torque(), 7);
    EXPECT_EQ(wheel.steering().max_speed(), 3);
    EXPECT_THAT(wheel.steering().pivot(), IsAt(0, 0, 0));
  }
}

TEST(Urdf, APlaceholderVelocityGivesWayToTheDefaultTopSpeed) {
  const auto import = [](double velocity, const std::string& keys = "") {
    Part front = WheelPart("front", "base", "0.5 0 0");
    front.joint = absl::Substitute(R"(<limit effort="7" velocity="$0"/>)", velocity);
    return Import(Urdf(WithRearAxle({front})), keys);
  };
  EXPECT_EQ(import(99).rover.wheels(0).max_speed(), 99);
  for (const double velocity : {100.0, 1e9}) {
    EXPECT_FALSE(import(velocity).rover.wheels(0).has_max_speed());
    EXPECT_THAT(import(velocity).warnings, HasSubstr("placeholder (see max_speed): front_joint"));
  }
  EXPECT_EQ(import(100, "every_wheel: {radius: 0.02}").rover.wheels(0).max_speed(), 100);
  const Imported overruled = import(1000, "every_wheel: {max_speed: 1000}");
  EXPECT_EQ(overruled.rover.wheels(0).max_speed(), 1000);
  EXPECT_THAT(overruled.warnings, ::testing::Not(HasSubstr("placeholder")));
}

TEST(Urdf, RockersAreFreeAndAMimicCouplesThem) {
  const auto [rover, warnings] = Import(Urdf(Rockers(
      R"(<mimic joint="left_joint" multiplier="-1" offset="0.01"/><dynamics damping="2"/>)")));
  ASSERT_EQ(rover.links_size(), 2);
  EXPECT_FALSE(rover.links(0).has_servo() || rover.links(1).has_servo());
  EXPECT_EQ(rover.links(0).lower(), -0.3);
  EXPECT_EQ(rover.links(0).upper(), 0.4);
  EXPECT_FALSE(rover.links(1).has_upper());
  EXPECT_EQ(rover.links(1).damping(), 2);
  EXPECT_EQ(ToYaml(rover.couplings(0)), "link: right\nfollows: left\nratio: -1\noffset: 0.01\n");
  EXPECT_EQ(rover.wheels(3).parent(), "right");
  EXPECT_THAT(rover.wheels(3).position(), IsAt(-0.4, -0.3, 0));
  EXPECT_THAT(warnings, Not(HasSubstr("differential")));
}

TEST(Urdf, AMissingDifferentialGetsTheKeysThatAddIt) {
  const std::string keys = "couplings: [{link: right, follows: left, ratio: -1}]";
  EXPECT_THAT(Import(Urdf(Rockers(""))).warnings, HasSubstr(keys));
  const auto [rover, warnings] = Import(Urdf(Rockers("")), keys);
  EXPECT_EQ(rover.couplings_size(), 1);
  EXPECT_THAT(warnings, Not(HasSubstr("differential")));
}

TEST(Urdf, ServosHoldMastsArmsAndLegsButNotCasters) {
  const std::string xml = Urdf(WithRearAxle({
      {.name = "a_mast",
       .type = "revolute",
       .xyz = "0 0 1",
       .axis = "0 0 1",
       .joint = Limit(0.2, 1),
       .rpy = std::string("0 0 ") + kHalfTurn},
      {.name = "camera", .parent = "a_mast", .xyz = "0.1 0 0"},
      {.name = "b_leg", .type = "revolute", .xyz = "0.3 0.3 0", .joint = Limit(-1, 1)},
      WheelPart("foot", "b_leg", "0.3 0 0"),
      {.name = "caster", .xyz = "0.5 0 0.2", .axis = "0 0 1"},
      WheelPart("trailing", "caster", "-0.05 0 -0.2"),
  }));
  const auto [rover, warnings] = Import(xml);
  ASSERT_EQ(rover.links_size(), 4);
  ASSERT_EQ(rover.wheels_size(), 4);
  EXPECT_EQ(ToYaml(rover.links(0).servo()), "max_effort: 7\nmax_speed: 3\n");
  EXPECT_EQ(rover.links(0).lower(), 0);
  EXPECT_FALSE(rover.links(2).has_servo());
  EXPECT_TRUE(rover.wheels(1).has_driven() && !rover.wheels(1).driven());
  EXPECT_EQ(rover.links(3).parent(), "a_mast");
  EXPECT_THAT(rover.links(3).position(), IsAt(-0.1, 0, 1));
  EXPECT_THAT(warnings, HasSubstr("frees one): a_mast, b_leg, camera"));
  EXPECT_FALSE(Import(xml, "links: [{name: b_leg, servo: none}]").rover.links(1).has_servo());
}

TEST(Urdf, WheelsThatMimicOneASideAreTracks) {
  std::vector<Part> parts =
      WithRearAxle({WheelPart("fl", "base", "0.5 0.3 0"), WheelPart("fr", "base", "0.5 -0.3 0")});
  parts[0].joint = R"(<mimic joint="b_joint"/>)";
  EXPECT_THAT(Import(Urdf(parts)).warnings, HasSubstr("ignored mimics on axles"));
  parts[1].joint = R"(<mimic joint="a_joint"/>)";
  EXPECT_EQ(Import(Urdf(parts)).rover.drive(), v1::DRIVE_TRACKS);
}

TEST(Urdf, OneUprightBoxIsTheChassisBoxAndSoAreAllShapesIfTheScenarioAsks) {
  const std::string hull =
      Inertial(10) + R"(<collision><origin xyz="0 0 0.2" rpy="0 0 1.5707963267948966"/>
    <geometry><box size="0.4 1 0.2"/></geometry></collision>)";
  const auto [rover, warnings] = Import(Urdf(FourWheels(), hull));
  EXPECT_THAT(rover.chassis().size(), IsAt(1, 0.4, 0.2));
  EXPECT_THAT(rover.chassis().box_center(), IsAt(0, 0, 0.2));
  EXPECT_EQ(rover.chassis().colliders_size(), 0);
  EXPECT_EQ(warnings, "");

  const auto [skid, note] = Import(Urdf(WithRearAxle({}), hull + R"(
    <collision><geometry><sphere radius="0.1"/></geometry></collision>)"),
                                   "chassis: {colliders: none}");
  EXPECT_FALSE(skid.chassis().has_collides());
  EXPECT_NEAR(skid.chassis().box_center().z() - skid.chassis().size().z() / 2, -0.09, 1e-12);
  EXPECT_THAT(note, HasSubstr("r.urdf: raised the chassis's box"));
}

TEST(Urdf, ShapesBecomeCollidersInTheirLinksFramesThroughFixedJoints) {
  const std::string ball = R"(<sphere radius="0.03"/>)";
  const auto [rover, warnings] = Import(
      Urdf(WithRearAxle(
               {{.name = "arm",
                 .type = "revolute",
                 .xyz = "1 0 1",
                 .joint = Limit(-1, 1),
                 .link = Inertial(1) + Collision(R"(<cylinder radius="0.1" length="0.6"/>)",
                                                 R"(xyz="0.3 0 0" rpy="0 1.5707963267948966 0")"),
                 .rpy = "0 0 1.5707963267948966"},
                {.name = "blade",
                 .parent = "arm",
                 .type = "fixed",
                 .xyz = "0.6 0 0",
                 .link = Collision(R"(<box size="0.02 0.4 0.2"/>)", R"(xyz="0 0 0.1")"),
                 .rpy = "1.5707963267948966 0 0"},
                {.name = "ball", .type = "fixed", .xyz = "0.5 0 -0.07", .link = Collision(ball)},
                {.name = "footprint",
                 .type = "fixed",
                 .link = Collision(R"(<sphere radius="1e-3"/>)")}}),
           Inertial(10) + Collision(R"(<box size="1 0.4 0.1"/>)")));
  ASSERT_EQ(rover.links(0).colliders_size(), 2);
  const Eigen::AlignedBox3d arm = BoundsOfCollider(rover.links(0).colliders(0));
  EXPECT_THAT(arm.min(), IsAt(-0.1, 0, -0.1));
  EXPECT_THAT(arm.max(), IsAt(0.1, 0.6, 0.1));
  const Eigen::AlignedBox3d blade = BoundsOfCollider(rover.links(0).colliders(1));
  EXPECT_EQ(rover.links(0).colliders(1).name(), "blade");
  EXPECT_THAT(blade.center(), IsAt(0.1, 0.6, 0));
  EXPECT_THAT(blade.sizes(), IsAt(0.2, 0.02, 0.4));

  ASSERT_EQ(rover.chassis().colliders_size(), 2);
  EXPECT_TRUE(rover.chassis().has_collides() && !rover.chassis().collides());
  EXPECT_FALSE(rover.chassis().colliders(0).has_friction());
  EXPECT_LT(rover.chassis().colliders(1).friction(), 0.05);
  EXPECT_THAT(warnings, ::testing::ContainsRegex("casters.*: ball"));
}

TEST(Urdf, MeshesAreFoundBesideTheFileOrInItsPackageAndTheRestAreOneWarning) {
  SKIP_WITHOUT_MESH_READERS();
  const std::string file = WriteTempFile("bot/meshes/body.obj", BoxObj({100, 200, 300})).string();
  WriteTempFile("bot/meshes/junk.stl", "junk");
  const auto load = [](const std::vector<std::string>& names, const ResourceLimits& limits) {
    std::string base = Inertial(10);
    for (const std::string& name : names) {
      base += Collision("<mesh scale='0.001 -0.001 0.002' filename='" + name + "'/>");
    }
    v1::ScenarioSource source;
    source.mutable_scenario()->add_rovers()->set_urdf(
        WriteTempFile("bot/urdf/r.urdf", Urdf(FourWheels(), base)));
    return Must(LoadScenario(source, limits));
  };
  const LoadedScenario found = load({"../meshes/body.obj", "package://bot/meshes/body.obj",
                                     "package://renamed/meshes/body.obj", "file://" + file},
                                    kNoLimits);
  const v1::Chassis& chassis = found.scenario.rovers(0).chassis();
  ASSERT_EQ(chassis.colliders_size(), 4);
  EXPECT_EQ(chassis.colliders(3).name(), "base_4");
  EXPECT_THAT(chassis.size(), IsAt(0.1, 0.2, 0.6));
  EXPECT_THAT(chassis.box_center(), IsAt(0.05, -0.1, 0.3));
  EXPECT_THAT(found.warnings, ::testing::IsEmpty());

  const LoadedScenario partly = load({"absent.stl", "../meshes/junk.stl", file}, kNoLimits);
  EXPECT_EQ(partly.scenario.rovers(0).chassis().colliders_size(), 1);
  EXPECT_FALSE(partly.scenario.rovers(0).chassis().has_collides());
  EXPECT_THAT(partly.warnings[0], ::testing::ContainsRegex("absent.stl.*junk.stl"));

  ResourceLimits only_urdf = kNoLimits;
  only_urdf.file_policy = [](const std::filesystem::path& path) {
    return path.extension() == ".urdf" ? absl::OkStatus() : absl::PermissionDeniedError("no");
  };
  const LoadedScenario refused = load({file}, only_urdf);
  std::filesystem::remove(file);
  EXPECT_EQ(refused.scenario.rovers(0).chassis().colliders_size(), 0);
  EXPECT_EQ(refused.warnings, load({file}, kNoLimits).warnings);
}

TEST(Urdf, AFileWithTooManyShapesStillLoadsWithABox) {
  std::string base = Inertial(10);
  for (int i = 0; i < 257; ++i) base += Collision(R"(<sphere radius="0.05"/>)");
  const auto [rover, warnings] = Import(Urdf(WithRearAxle({}), base));
  EXPECT_EQ(rover.chassis().colliders_size(), 0);
  EXPECT_THAT(rover.chassis().size(), IsAt(0.1, 0.1, 0.1));
  EXPECT_THAT(warnings, HasSubstr("257"));
}

TEST(Urdf, ALanderNeedsNoWheel) {
  const Part leg = {.name = "leg",
                    .type = "prismatic",
                    .xyz = "0 0 -1",
                    .axis = "0 0 1",
                    .joint = Limit(0, 0.2),
                    .link = Inertial(1) + Collision(R"(<cylinder radius="0.3" length="0.1"/>)")};
  const v1::Rover rover = Import(Urdf({leg})).rover;
  EXPECT_EQ(rover.wheels_size(), 0);
  EXPECT_EQ(rover.links(0).colliders_size(), 1);
  EXPECT_THAT(rover.chassis().size(), IsAt(0.6, 0.6, 0.1));
}

TEST(Urdf, CommentsAndAByteOrderMarkAndPluginsChangeNothing) {
  const std::string xml = Urdf(WithRearAxle({}));
  const v1::Rover rover =
      Import("\xEF\xBB\xBF<?xml version=\"1.0\"?>\r\n<!-- from <xacro:macro> é -->\r\n" +
             absl::StrReplaceAll(xml, {{"</robot>", "<gazebo>$(find a)</gazebo></robot>"}}))
          .rover;
  EXPECT_EQ(rover.DebugString(), Import(xml).rover.DebugString());
}

TEST(Urdf, AnAccentedNameIsUtf8HoweverTheFileWritesIt) {
  for (const char* name : {"roué", "rou\xE9", "rou&#233;"}) {
    EXPECT_EQ(Import(Urdf({WheelPart(name, "base", "0 0 0")})).rover.wheels(0).name(), "roué");
  }
}

TEST(Urdf, ABadNumberGetsItsLinkOrJointItsValueAndTheFix) {
  std::vector<Part> parts = WithRearAxle({});
  parts[0].joint = Limit(-1, 1) + R"(<dynamics damping="0.5"/>)";
  const std::string valid = Urdf(parts);
  for (const auto& [from, to, owner, fix] : std::vector<std::array<std::string, 4>>{
           {R"(radius="0.1")", R"(radius="0,12")", R"(link "b")", R"(as "0.12")"},
           {R"(length="0.06")", R"(length="60mm")", R"(link "b")", "no unit"},
           {R"(value="10")", R"(value="10,5")", R"(link "base")", R"(as "10.5")"},
           {R"(ixx="1")", R"(ixx="nan")", R"(link "base")", "one number"},
           {R"(effort="7")", R"(effort="")", R"(joint "b_joint")", "one number"},
           {R"(damping="0.5")", R"(damping="0,5")", R"(joint "b_joint")", R"(as "0.5")"},
           {R"(xyz="-0.5 0.3 0")", R"(xyz="-0,5 0,3 0")", "b_joint", R"(as "-0.5 0.3 0")"},
           {R"(xyz="-0.5 0.3 0")", R"(xyz="-0.5, 0.3, 0")", "b_joint", R"(as "-0.5 0.3 0")"},
           {R"(xyz="0 1 0")", R"(xyz="0 1")", "b_joint", "three numbers"}}) {
    const auto loaded = LoadUrdf(absl::StrReplaceAll(valid, {{from, to}}));
    for (const std::string& part : {to, owner, fix}) EXPECT_THAT(loaded, FailsWith(part));
  }
  const std::string spaced = absl::StrReplaceAll(
      valid, {{R"(radius="0.1")", R"(radius=" 0.1 ")"}, {"-0.5 0.3 0", "-0.5\t0.3\n0"}});
  EXPECT_EQ(Import(spaced).rover.DebugString(), Import(valid).rover.DebugString());
}

TEST(Urdf, EachFaultNamesTheKeyTheFileAndTheCause) {
  const std::string valid = Urdf(WithRearAxle({}));
  const auto with = [&](const char* from, const std::string& to) {
    return absl::StrReplaceAll(valid, {{from, to}});
  };
  std::string deep = "<robot>";
  for (int i = 0; i < 100000; ++i) deep += "<a b='/>'>";
  for (const auto& [xml, message] : std::vector<std::pair<std::string, std::string>>{
           {with("</robot>", "<xacro:wheel/></robot>"), "xacro"},
           {with("\"10\"", "\"${mass}\""), "xacro"},
           {with("\"10\"", "\"10,5\""), "10,5"},
           {with("\"10\"", "\"-1\""), "link \"base\""},
           {with("0 1 0", "1 0 0"), "a_joint"},
           {with("0 1 0", "0 0 0"), "axis"},
           {with("<parent link=\"base\"", "<parent link=\"bass\""), "bass"},
           {with("</robot>", R"(<joint name="loop" type="fixed"><parent link="a"/><child link="b"/>
                                </joint></robot>)"),
            "link \"b\""},
           {valid.substr(0, valid.size() / 2), "URDF"},
           {"<sdf><model><robotNamespace/></model></sdf>", "SDF, not URDF"},
           {"<?xml version='1.0'?><mujoco><worldbody/></mujoco>", "MJCF, not URDF"},
           {"#usda 1.0\n", "USD, not URDF"},
           {"", "<robot>"},
           {deep, "nested"},
       }) {
    const auto loaded = LoadUrdf(xml);
    EXPECT_THAT(loaded, FailsWith(message));
    EXPECT_THAT(loaded, FailsWith("a.yaml:1: rovers[0].urdf: /"));
  }
  EXPECT_THAT(LoadText("rovers: [{urdf: /dev/null}]"), FailsWith("device"));
  EXPECT_THAT(LoadText("rovers: [{urdf: absent.urdf}]"), FailsWith("absent.urdf"));
}

}  // namespace
}  // namespace rodasolo::test
