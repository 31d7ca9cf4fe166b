// Which links are wheels, and their sizes, motors and rollers.
#include <cmath>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "io/meshes/collider_bounds.h"
#include "io/scenario/mesh_files.h"
#include "io/urdf/load_urdf.h"
#include "support/readers.h"

namespace rodasolo::test {
namespace {

using ::testing::ElementsAre;

std::string MeshShape(const std::string& tag, const std::string& file,
                      const std::string& attributes = "") {
  return absl::Substitute("<$0><geometry><mesh filename='$1' $2/></geometry></$0>", tag, file,
                          attributes);
}

std::vector<Part> FourWheelsOf(const std::string& shapes) {
  std::vector<Part> parts = FourWheels();
  for (Part& part : parts) part.link = Inertial(1) + shapes;
  return parts;
}

std::vector<std::string> DrivenWheels(const v1::Rover& rover) {
  std::vector<std::string> names;
  for (const v1::Wheel& wheel : rover.wheels()) {
    if (!wheel.has_driven() || wheel.driven()) names.push_back(wheel.name());
  }
  return names;
}

std::vector<double> RollerAngles(const v1::Rover& rover) {
  std::vector<double> angles;
  for (const v1::Wheel& wheel : rover.wheels()) {
    if (wheel.has_rollers()) angles.push_back(wheel.rollers().angle_deg());
  }
  return angles;
}

TEST(UrdfWheels, AMeshGivesTheRadiusTheWidthAndTheHub) {
  SKIP_WITHOUT_MESH_READERS();
  WriteTempFile("tyre.obj", PrismObj({.radius = 120, .width = 50, .center = {0, 30, 0}}));
  const std::string scale = "scale='0.001 0.001 0.001'";
  const std::string hub = Collision("<cylinder radius='0.02' length='0.2'/>", "rpy='1.5708 0 0'");
  for (const std::string& shapes :
       {MeshShape("collision", "tyre.obj", scale), MeshShape("visual", "tyre.obj", scale),
        hub + MeshShape("collision", "tyre.obj", scale)}) {
    const v1::Wheel wheel = Import(Urdf(FourWheelsOf(shapes))).rover.wheels(0);
    EXPECT_NEAR(wheel.radius(), 0.12, 1e-7);
    EXPECT_NEAR(wheel.width(), 0.05, 1e-7);
    EXPECT_NEAR(wheel.position().y(), 0.28, 1e-7);
  }
  EXPECT_THAT(LoadUrdf(Urdf(FourWheelsOf(MeshShape("collision", "tyre.obj")))),
              FailsWith("millimetres"));
}

TEST(UrdfWheels, ADaeKeepsItsUnitButNotItsUpAxis) {
  SKIP_WITHOUT_MESH_READERS();
  std::string points;
  std::string faces;
  for (int i = 0; i < 24; ++i) {
    absl::StrAppendFormat(&points, "%.9g %d %.9g ", 10 * std::cos(i * kPi / 12), i % 2 * 4 - 2,
                          10 * std::sin(i * kPi / 12));
    absl::StrAppend(&faces, i, " ");
  }
  WriteTempFile("tyre.dae", absl::Substitute(R"(<COLLADA version="1.4.1">
    <asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset><library_geometries><geometry id="g">
    <mesh><source id="s"><float_array id="a" count="72">$0</float_array><technique_common>
    <accessor source="#a" count="24" stride="3"><param name="X" type="float"/>
    <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common>
    </source><vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
    <triangles count="8"><input semantic="VERTEX" source="#v" offset="0"/><p>$1</p></triangles>
    </mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="n"><node>
    <instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#n"/></scene></COLLADA>)",
                                             points, faces));
  const v1::Wheel wheel =
      Import(Urdf(FourWheelsOf(MeshShape("collision", "tyre.dae")))).rover.wheels(0);
  EXPECT_NEAR(wheel.radius(), 0.1, 1e-7);
  EXPECT_NEAR(wheel.width(), 0.04, 1e-7);
}

TEST(UrdfWheels, AGltfIsReadWithWhicheverUpAxisMakesTheTyresRound) {
  SKIP_WITHOUT_MESH_READERS();
  for (const int axle : {1, 2}) {
    std::vector<float> points;
    for (int i = 0; i < 24; ++i) {
      Vec3 point(0.1 * std::cos(i * kPi / 12), 0, 0);
      point[axle] = i % 2 * 0.04 - 0.02;
      point[3 - axle] = 0.1 * std::sin(i * kPi / 12);
      points.insert(points.end(), point.begin(), point.end());
    }
    WriteTempFile("tyre.bin", {reinterpret_cast<const char*>(points.data()), 4 * points.size()});
    WriteTempFile("tyre.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
      "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 24, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 288}],
      "buffers": [{"uri": "tyre.bin", "byteLength": 288}]})");
    const v1::Rover rover = Import(Urdf(FourWheelsOf(MeshShape("visual", "tyre.gltf")))).rover;
    EXPECT_NEAR(rover.wheels(0).radius(), 0.1, 1e-6);
    EXPECT_NEAR(rover.wheels(0).width(), 0.04, 1e-6);
  }
}

TEST(UrdfWheels, ASphereTakesItsWidthFromAVisualOrGetsAWarnedGuess) {
  SKIP_WITHOUT_MESH_READERS();
  WriteTempFile("thin.obj", PrismObj({.width = 0.03}));
  const auto [seen, none] =
      Import(Urdf(FourWheelsOf(Sphere(0.1) + MeshShape("visual", "thin.obj"))));
  EXPECT_NEAR(seen.wheels(0).width(), 0.03, 1e-7);
  EXPECT_THAT(none, Not(HasSubstr("width")));
  const auto [guessed, warnings] = Import(Urdf(FourWheelsOf(Sphere(0.1))));
  EXPECT_EQ(guessed.wheels(0).radius(), 0.1);
  EXPECT_LT(guessed.wheels(0).width(), 0.1);
  EXPECT_THAT(warnings, HasSubstr("every_wheel.width"));
}

TEST(UrdfWheels, OneErrorGivesAllTheMissingKeysAndTheyCanBePasted) {
  std::vector<Part> parts = Rockers("");
  for (Part& part : parts)
    part.link = part.parent == "base" ? "" : MeshShape("visual", "absent.stl");
  for (const bool only_one : {false, true}) {
    for (size_t i = 3; only_one && i < parts.size(); ++i) parts[i].link = kTyre;
    const std::string start =
        "rovers:\n  - urdf: " + WriteTempFile("r.urdf", Urdf(parts, "")).string();
    const std::string error(LoadText(start).status().message());
    EXPECT_THAT(error, HasSubstr("absent.stl"));
    const std::string keys = absl::StrReplaceAll(
        error.substr(error.find('\n')), {{": M", ": 9"}, {": R", ": 0.1"}, {": W", ": 0.05"}});
    const v1::Rover rover = Must(LoadText(start + keys)).scenario.rovers(0);
    EXPECT_EQ(TotalMass(rover), 9);
    EXPECT_EQ(rover.wheels(0).width(), 0.05);
    EXPECT_NEAR(rover.wheels(1).width(), only_one ? 0.06 : 0.05, 1e-12);
    ASSERT_EQ(rover.couplings_size(), 1);
    EXPECT_EQ(rover.couplings(0).ratio(), -1);
  }
}

TEST(UrdfWheels, SpinnersPropellersAndToolsAreNotWheels) {
  const std::string disc = Inertial(1) + Collision("<cylinder radius='0.1' length='0.02'/>");
  std::vector<Part> parts = FourWheels();
  parts.push_back({.name = "lidar", .xyz = "0 0 0.1", .axis = "0 0 1", .link = disc});
  parts.push_back({.name = "paddle", .xyz = "0.6 0 0", .link = Inertial(1) + Box("0.2 0.1 0.01")});
  parts.push_back({.name = "steering_wheel",
                   .xyz = "0 0 0.5",
                   .axis = "0 0 1",
                   .link = disc,
                   .rpy = "0 1.3 0"});
  parts.push_back(WheelPart("reel", "base", "0 0 0.1"));
  parts.push_back({.name = "arm", .type = "revolute", .xyz = "0.4 0 0.1", .joint = Limit(-1, 1)});
  parts.push_back(WheelPart("saw", "arm", "0.5 0 -0.6"));
  const auto [rover, warnings] = Import(Urdf(parts));
  EXPECT_THAT(DrivenWheels(rover), ElementsAre("fl", "fr", "rl", "rr"));
  EXPECT_EQ(rover.links_size(), 6);
  EXPECT_THAT(warnings, Not(HasSubstr("as up")));

  std::vector<Part> rotors = FourWheelsOf(Collision("<cylinder radius='0.1' length='0.01'/>"));
  for (Part& rotor : rotors) rotor.axis = "0 0 1";
  EXPECT_EQ(Import(Urdf(rotors, Inertial(1) + Box("0.2 0.2 0.2"))).rover.wheels_size(), 0);
}

TEST(UrdfWheels, ARoundLinkWhoseLimitsWereLeftAtZeroIsAWheel) {
  std::vector<Part> parts = FourWheels();
  for (Part& part : parts) {
    part.type = "revolute";
    part.joint = "<limit lower='0' upper='0' effort='0' velocity='0'/>";
  }
  parts.push_back({.name = "cap", .parent = "fl", .type = "revolute", .joint = parts[0].joint});
  parts.push_back({.name = "lid", .type = "revolute", .joint = parts[0].joint});
  const auto [rover, warnings] = Import(Urdf(parts));
  EXPECT_THAT(DrivenWheels(rover), ElementsAre("fl", "fr", "rl", "rr"));
  EXPECT_EQ(rover.links_size(), 0);
  EXPECT_EQ(TotalMass(rover), 16);
  EXPECT_THAT(warnings, HasSubstr("effort is not set"));
}

TEST(UrdfWheels, CamberIsKeptAndARoundedPiIsNot) {
  std::vector<Part> parts = FourWheels();
  parts[0].rpy = "0.1 0 0";
  parts[1].rpy = "-0.1 0 3.14";
  parts[2].rpy = "3.14 0 3.14";
  const v1::Rover rover = Import(Urdf(parts)).rover;
  EXPECT_THAT(rover.wheels(0).axle(), IsAt(0, std::cos(0.1), std::sin(0.1)));
  EXPECT_NEAR(rover.wheels(1).axle().z(), std::sin(0.1), 1e-9);
  EXPECT_FALSE(rover.wheels(2).has_axle());
  EXPECT_THAT(RollerAngles(rover), ElementsAre());
}

TEST(UrdfWheels, HugeLimitsMeanNone) {
  for (const char* huge : {"1.79769e+308", "1e16", "inf"}) {
    const std::string limit =
        absl::Substitute("<limit lower='-$0' upper='$0' effort='$0' velocity='$0'/>", huge);
    std::vector<Part> parts = WithRearAxle(
        {{.name = "knuckle", .type = "revolute", .xyz = "0.5 0 0", .axis = "0 0 1", .joint = limit},
         WheelPart("front", "knuckle", "0 0 0"),
         {.name = "feed", .type = "prismatic", .axis = "0 0 1", .joint = limit}});
    parts[1].type = "revolute";
    parts[1].joint = limit;
    const v1::Rover rover = Import(Urdf(parts)).rover;
    EXPECT_FALSE(rover.wheels(0).has_max_torque() || rover.wheels(0).has_max_speed());
    EXPECT_EQ(rover.wheels(0).steering().max_angle_deg(), 180);
    EXPECT_FALSE(rover.wheels(0).steering().has_max_torque());
    EXPECT_FALSE(rover.links(0).has_upper() || rover.links(0).servo().has_max_effort());
  }
}

TEST(UrdfWheels, OnlyTheAxlesThatAControllerNamesAreDriven) {
  const auto both = [](const char* pattern) {
    return absl::StrReplaceAll(pattern, {{"#", "rl_joint"}}) +
           absl::StrReplaceAll(pattern, {{"#", "rr_joint"}});
  };
  const std::string others = R"(<ros2_control><joint name="fl_joint"><state_interface/></joint>
    </ros2_control><gazebo><plugin filename="libgazebo_ros_joint_state_publisher.so">
    <jointName>fl_joint, fr_joint</jointName></plugin></gazebo>)";
  for (const std::string& elements :
       {both("<transmission><joint name='#'/></transmission>"),
        both("<ros2_control><joint name='#'><command_interface/></joint></ros2_control>"),
        both("<gazebo><plugin filename='libgazebo_ros_diff_drive.so'><j> # "
             "</j></plugin></gazebo>")}) {
    const auto [rover, warnings] = Import(WithElements(Urdf(FourWheels()), elements + others));
    EXPECT_THAT(DrivenWheels(rover), ElementsAre("rl", "rr"));
    EXPECT_THAT(warnings, HasSubstr("undriven (see driven): fl, fr"));
  }
  EXPECT_EQ(DrivenWheels(Import(WithElements(Urdf(FourWheels()), others)).rover).size(), 4);
}

TEST(UrdfWheels, MecanumRollersComeFromANameOrFromGazebosFriction) {
  const v1::Rover named =
      Import(Urdf(FourWheelsOf(kTyre + MeshShape("visual", "m/WheelMecanumA.dae")))).rover;
  EXPECT_THAT(RollerAngles(named), ElementsAre(-45, 45, 45, -45));
  const v1::Rover plain =
      Import(Urdf(FourWheelsOf(kTyre + MeshShape("visual", "mecanum/a.dae")))).rover;
  EXPECT_THAT(RollerAngles(plain), ElementsAre());

  const auto with_friction = [](const char* fl, const char* fr) {
    const char* pattern = R"(<gazebo reference="$0"><collision><surface><friction><ode><mu>1</mu>
      <mu2>0.0</mu2><fdir1 gz:expressed_in="base">$1</fdir1></ode></friction></surface></collision></gazebo>)";
    return RollerAngles(
        Import(WithElements(Urdf(FourWheels()), absl::Substitute(pattern, "fl", fl) +
                                                    absl::Substitute(pattern, "fr", fr)))
            .rover);
  };
  EXPECT_THAT(with_friction("1 1 0", "-1.7320508 1 0"), ElementsAre(45, -30));
  EXPECT_THAT(with_friction("1 0 0", "1 0 0"), ElementsAre());
}

TEST(UrdfWheels, RollersOnJointsJoinTheirWheelAndGiveItsAngle) {
  std::vector<Part> parts = FourWheelsOf("");
  const std::vector<double> angles = {-45, 45, 0, 30};
  for (int wheel = 0; wheel < 4; ++wheel) {
    for (int i = 0; i < 6; ++i) {
      // The first roller is on the ground, where the wheel's heading is X and its left is Y.
      const double turn = i * kPi / 3;
      const double angle = Radians(angles[wheel]);
      parts.push_back(
          {.name = absl::StrCat("part", wheel, i),
           .parent = parts[wheel].name,
           .xyz = absl::StrFormat("%.12g 0 %.12g", -0.08 * std::sin(turn), -0.08 * std::cos(turn)),
           .axis = absl::StrFormat("%.12g %.12g 0", std::cos(angle), std::sin(angle)),
           .link = Inertial(0.1) + Sphere(0.02),
           .rpy = absl::StrFormat("0 %.12g 0", turn)});
    }
  }
  const v1::Rover rover = Import(Urdf(parts)).rover;
  EXPECT_EQ(RollerAngles(rover), angles);
  EXPECT_EQ(rover.links_size(), 0);
  EXPECT_NEAR(rover.wheels(0).radius(), 0.1, 1e-9);
  EXPECT_NEAR(rover.wheels(0).mass(), 1.6, 1e-9);
}

TEST(UrdfWheels, AHullThatIncludesTheWheelsIsRaisedOffTheGround) {
  SKIP_WITHOUT_MESH_READERS();
  WriteTempFile("all.obj", BoxObj({0.4, 0.8, 0.3}));
  const std::string body =
      Collision("<mesh filename='all.obj'/>", "xyz='0.4 -0.2 -0.1' rpy='0 0 1.5707963267948966'");
  const v1::Rover rover = Import(Urdf(FourWheels(), Inertial(10) + body)).rover;
  const Eigen::AlignedBox3d bounds = BoundsOfCollider(rover.chassis().colliders(0));
  EXPECT_GT(bounds.min().z(), -0.095);
  EXPECT_LT((bounds.max() - Vec3(0.4, 0.2, 0.2)).norm(), 1e-6);
}

}  // namespace
}  // namespace rodasolo::test
