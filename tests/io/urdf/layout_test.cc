// Up and forward, steering, casters and trailers.
#include <cmath>

#include "base/math.h"
#include "io/urdf/load_urdf.h"

namespace rodasolo::test {
namespace {

// The same robot, under a root link in whose frame it is turned by `rpy`.
std::string UnderRoot(const std::string& xml, const std::string& rpy) {
  return WithElements(xml,
                      "<link name='root'/><joint name='mount' type='fixed'><parent link='root'/>"
                      "<child link='base'/><origin rpy='" +
                          rpy + "'/></joint>");
}

std::string TallBody() {
  return Inertial(10, "xyz='0.05 0 0.25'") + Box("0.6 0.3 0.1", "0 0 0.25");
}

Part Swivel(const std::string& name, const std::string& xyz) {
  return {.name = name, .xyz = xyz, .axis = "0 0 1"};
}

TEST(UrdfLayout, UsualRootFramesGiveTheSameRoverWithoutNames) {
  std::vector<Part> parts = FourWheels();
  for (size_t i = 0; i < parts.size(); ++i) parts[i].name = absl::StrCat("w", i);
  const std::string quarter = "1.5707963267948966";
  // Z down; Y up; Y up with Z forward, as in glTF; and -Y forward, as in Blender.
  for (const std::string& rpy : {std::string("3.141592653589793 0 0"), "-" + quarter + " 0 0",
                                 absl::StrCat("0 -", quarter, " -", quarter), "0 0 -" + quarter}) {
    const auto [rover, warnings] = Import(UnderRoot(Urdf(parts, TallBody()), rpy));
    EXPECT_EQ(rover.wheels(0).name(), "w0") << rpy;
    EXPECT_THAT(rover.wheels(0).position(), IsAt(0.3, 0.25, 0));
    EXPECT_THAT(rover.chassis().center_of_mass(), IsAt(0.05, 0, 0.25));
    EXPECT_THAT(warnings, HasSubstr("as up"));
  }
}

TEST(UrdfLayout, GivenAxesOverrideTheGuess) {
  const std::string xml = Urdf(FourWheels(), TallBody());
  const auto [rover, warnings] = Import(xml, "urdf_up: [0, 0, 2], urdf_forward: [-1, 0, 0]");
  EXPECT_THAT(rover.chassis().center_of_mass(), IsAt(-0.05, 0, 0.25));
  EXPECT_THAT(warnings, Not(HasSubstr("as up")));
  EXPECT_FALSE(rover.has_urdf_up());
  EXPECT_THAT(Import(xml, "urdf_up: [0, 0, -1]").rover.chassis().center_of_mass().z(),
              testing::DoubleNear(-0.25, 1e-9));
  EXPECT_THAT(LoadUrdf(xml, "urdf_forward: [0, 0, 1]").status().message(),
              HasSubstr("urdf_forward must be a direction across"));
}

TEST(UrdfLayout, RosAxesAreKeptForALowBodyADrillOrSwappedSides) {
  std::vector<Part> parts = FourWheels();
  std::swap(parts[0].name, parts[1].name);
  std::swap(parts[2].name, parts[3].name);
  parts.push_back({.name = "drill",
                   .type = "prismatic",
                   .xyz = "0 0 -0.5",
                   .axis = "0 0 1",
                   .joint = Limit(0, 1),
                   .link = Inertial(1) + Box("0.1 0.1 0.5")});
  for (const char* xyz : {"0 0 0.2", "0 0 0"}) {
    const std::string body =
        Inertial(10, absl::StrCat("xyz='", xyz, "'")) + Box("0.6 0.3 0.1", xyz);
    EXPECT_THAT(Import(Urdf(parts, body)).warnings, Not(HasSubstr("as up")));
  }
  const std::string low = Inertial(10, "xyz='0 0 -0.03'") + Box("0.6 0.3 0.1", "0 0 -0.03");
  EXPECT_EQ(Import(Urdf(FourWheels(), low)).warnings, "");
  EXPECT_EQ(Import(Urdf(WithRearAxle({WheelPart("c", "base", "0.5 0 0")}), low)).warnings, "");
}

TEST(UrdfLayout, ATwoWheeledRobotStandsOnItsCasterInAnyRootFrame) {
  const std::string xml = Urdf(
      {WheelPart("left", "base", "0 0.2 0"),
       WheelPart("right", "base", "0 -0.2 0"),
       {.name = "block", .type = "fixed", .xyz = "-0.2 0 -0.09", .link = Box("0.04 0.04 0.02")}},
      Inertial(5, "xyz='-0.1 0 0.05'") + Box("0.3 0.3 0.2", "-0.1 0 0.05"));
  for (const char* rpy : {"0 0 0", "-1.5707963267948966 0 0", "0.4 -1 2"}) {
    const v1::Rover rover = Import(UnderRoot(xml, rpy)).rover;
    EXPECT_THAT(rover.chassis().center_of_mass(), IsAt(-0.1, 0, 0.05)) << rpy;
    EXPECT_LT(rover.chassis().colliders(1).friction(), 0.05);
    EXPECT_TRUE(rover.chassis().colliders(1).has_friction());
  }
}

TEST(UrdfLayout, VirtualJointsFromTheWorldAreFixed) {
  const std::string xml = WithElements(Urdf(FourWheels()), R"(<link name="odom"/>
    <joint name="yaw" type="continuous"><parent link="odom"/><child link="base"/><axis xyz="0 0 1"/></joint>)");
  const v1::Rover rover = Import(xml).rover;
  EXPECT_EQ(rover.links_size(), 0);
  EXPECT_EQ(rover.chassis().mass(), 10);
}

TEST(UrdfLayout, ASwivelIsACasterIfItTrailsAndNothingDrivesIt) {
  const auto import = [](const char* hub, const std::string& elements = "") {
    return Import(WithElements(
                      Urdf(WithRearAxle({Swivel("p", "0.5 0 0.2"), WheelPart("q", "p", hub)})),
                      elements))
        .rover;
  };
  const v1::Rover caster = import("-0.05 0 -0.2");
  ASSERT_EQ(caster.links_size(), 1);
  EXPECT_FALSE(caster.links(0).has_servo());
  EXPECT_TRUE(caster.wheels(0).has_driven() && !caster.wheels(0).driven());
  EXPECT_TRUE(import("0 0.05 -0.2").wheels(0).has_steering());
  EXPECT_TRUE(import("-0.05 0 -0.2", "<transmission><joint name='p_joint'/></transmission>")
                  .wheels(0)
                  .has_steering());
}

TEST(UrdfLayout, TwinWheelsShareACasterAndATurntableSteers) {
  for (const bool trails : {true, false}) {
    const std::string x = trails ? "-0.05" : "0";
    const v1::Rover rover =
        Import(Urdf(WithRearAxle({Swivel("p", "0.5 0 0"), WheelPart("q1", "p", x + " 0.1 0"),
                                  WheelPart("q2", "p", x + " -0.1 0")})))
            .rover;
    EXPECT_EQ(rover.links(0).has_servo(), !trails);
    EXPECT_EQ(rover.wheels(1).parent(), "p");
    EXPECT_EQ(rover.wheels(1).has_driven(), trails);
  }
}

TEST(UrdfLayout, SteeringIsMeasuredFromStraightAheadWhateverPoseTheFileHas) {
  Part knuckle = Swivel("p", "0.5 0 0");
  knuckle.type = "revolute";
  knuckle.joint = Limit(-1.5, 0.5);
  knuckle.rpy = "0 0 0.5";
  const v1::Wheel wheel =
      Import(Urdf(WithRearAxle({knuckle, WheelPart("q", "p", "0 0.1 0")}))).rover.wheels(0);
  EXPECT_NEAR(wheel.steering().max_angle_deg(), Degrees(1), 1e-9);
  EXPECT_THAT(wheel.position(), IsAt(0.5, 0.1, 0));
  EXPECT_FALSE(wheel.has_axle());
}

TEST(UrdfLayout, ATrailerIsFreeAndAnArticulatedFrameIsSteered) {
  const std::vector<Part> rear = {{.name = "yaw",
                                   .type = "revolute",
                                   .xyz = "-0.7 0 0",
                                   .axis = "0 0 1",
                                   .joint = Limit(-1, 1)},
                                  {.name = "pitch",
                                   .parent = "yaw",
                                   .type = "revolute",
                                   .joint = Limit(-1, 1) + "<dynamics friction='0.3'/>"},
                                  WheelPart("t1", "pitch", "-1 0.3 0"),
                                  WheelPart("t2", "pitch", "-1 -0.3 0")};
  std::vector<Part> parts = FourWheels();
  parts.insert(parts.end(), rear.begin(), rear.end());
  const v1::Rover tractor = Import(Urdf(parts)).rover;
  EXPECT_FALSE(tractor.links(0).has_servo() || tractor.links(1).has_servo());
  EXPECT_EQ(tractor.links(1).friction(), 0.3);
  EXPECT_TRUE(tractor.wheels(5).has_driven() && !tractor.wheels(5).driven());

  const v1::Rover loader = Import(Urdf(WithRearAxle(rear))).rover;
  EXPECT_TRUE(loader.links(0).has_servo());
  EXPECT_FALSE(loader.wheels(3).has_driven());
}

TEST(UrdfLayout, ABallOnNestedJointsIsTheSameAsAFixedOne) {
  const auto import = [](const std::vector<std::string>& axes, const std::string& name) {
    std::vector<Part> parts = {{.name = "g0", .type = "fixed", .xyz = "0.2 0 -0.08", .link = ""}};
    for (const std::string& axis : axes) {
      parts.push_back({.name = name + std::to_string(parts.size()),
                       .parent = parts.back().name,
                       .axis = axis,
                       .link = ""});
    }
    parts.back().link = Inertial(1) + Sphere(0.02);
    v1::Rover rover = Import(Urdf(WithRearAxle(parts))).rover;
    EXPECT_EQ(rover.chassis().colliders_size(), 1);
    for (v1::Collider& collider : *rover.mutable_chassis()->mutable_colliders())
      collider.clear_name();
    return rover.DebugString();
  };
  const std::string fixed = import({}, "g");
  EXPECT_THAT(fixed, HasSubstr("friction: 0.02"));
  EXPECT_EQ(import({"0 1 0"}, "caster"), fixed);
  EXPECT_EQ(import({"0 0 1", "0 1 0"}, "g"), fixed);
  EXPECT_EQ(import({"1 0 0", "0 1 0"}, "g"), fixed);
  EXPECT_EQ(import({"0 0 1", "1 0 0", "0 1 0"}, "g"), fixed);
}

}  // namespace
}  // namespace rodasolo::test
