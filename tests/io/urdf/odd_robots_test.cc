// Files that could be taken for another robot, and files that could overwhelm a server.
#include "io/urdf/load_urdf.h"

namespace rodasolo::test {
namespace {

std::string CylinderAt(double radius, double length, double y) {
  return Collision(absl::Substitute(R"(<cylinder radius="$0" length="$1"/>)", radius, length),
                   absl::Substitute(R"(xyz="0 $0 0" rpy="1.5707963267948966 0 0")", y));
}

std::string RepeatedXml(const std::string& text, int count) {
  return absl::StrJoin(std::vector<std::string>(count, text), "");
}

TEST(OddRobots, ASolidAxleIsTwoWheelsThatShareItsMassAndTorque) {
  const std::string tyres = CylinderAt(0.1, 0.06, 0.25) + CylinderAt(0.1, 0.06, -0.25);
  Part axle{.name = "axle",
            .xyz = "0.5 0 0",
            .axis = "0 -1 0",
            .joint = "<limit effort='8' velocity='5'/>",
            .link = Inertial(3) + tyres + CylinderAt(0.01, 0.5, 0)};
  const auto [rover, warnings] = Import(Urdf(WithRearAxle({axle})));
  ASSERT_EQ(rover.wheels_size(), 4);
  EXPECT_EQ(rover.wheels(0).name(), "axle_left");
  EXPECT_THAT(rover.wheels(0).position(), IsAt(0.5, 0.25, 0));
  EXPECT_THAT(rover.wheels(1).position(), IsAt(0.5, -0.25, 0));
  EXPECT_NEAR(rover.wheels(1).width(), 0.06, 1e-9);
  EXPECT_EQ(rover.wheels(1).mass(), 1.5);
  EXPECT_EQ(rover.wheels(1).max_torque(), 4);
  EXPECT_THAT(warnings, HasSubstr("split these solid axles"));

  // A drum in three parts, and dual tyres.
  for (const std::string& whole : {tyres + CylinderAt(0.1, 0.44, 0),
                                   CylinderAt(0.1, 0.1, 0.06) + CylinderAt(0.1, 0.1, -0.06)}) {
    axle.link = Inertial(3) + whole;
    EXPECT_EQ(Import(Urdf(WithRearAxle({axle}))).rover.wheels_size(), 3);
  }
}

TEST(OddRobots, ShapesNamedAsTracksBecomeBelts) {
  std::vector<Part> parts = FourWheels();
  for (const auto& [name, xyz] :
       {std::pair("left_track", "0 0.25 0"), {"right_track", "0 -0.25 0"}}) {
    parts.push_back({.name = name, .type = "fixed", .xyz = xyz, .link = Box("0.6 0.06 0.2")});
  }
  const auto [rover, warnings] = Import(Urdf(parts, Inertial(10) + Box("0.5 0.3 0.1")));
  EXPECT_EQ(rover.drive(), v1::DRIVE_TRACKS);
  EXPECT_EQ(rover.chassis().colliders_size(), 0);
  EXPECT_THAT(warnings, Not(HasSubstr("drag")));

  parts.resize(4);
  parts.push_back({.name = "belt", .type = "fixed", .xyz = "0 0 0.3", .link = Box("0.6 0.3 0.1")});
  EXPECT_NE(Import(Urdf(parts)).rover.drive(), v1::DRIVE_TRACKS);
}

TEST(OddRobots, AToolThatSpinsIsAWheelOnlyOnTheGround) {
  std::vector<Part> parts = FourWheels();
  parts.push_back(WheelPart("front_brush", "base", "0.6 0 0.03"));
  const v1::Rover rover = Import(Urdf(parts)).rover;
  EXPECT_EQ(rover.wheels_size(), 4);
  EXPECT_EQ(rover.links_size(), 1);
  EXPECT_EQ(Import(Urdf(parts), "wheels: [{name: front_brush}]").rover.wheels_size(), 5);
  parts.back().xyz = "0.6 0 0";
  EXPECT_THAT(Import(Urdf(parts)).warnings, HasSubstr("took these tools as wheels"));
}

TEST(OddRobots, NearlyLevelWheelsAreLevelledIfTheySteerOnRockers) {
  const auto front_height = [](double raised, const std::string& type) {
    std::vector<Part> parts = Rockers("");
    for (const int i : {2, 4}) {
      const std::string pin = parts[i].name + "_steer";
      parts.push_back({.name = pin,
                       .parent = parts[i].parent,
                       .type = type,
                       .xyz = absl::StrCat("0.4 0 ", raised - 0.2),
                       .axis = "0 0 1"});
      parts[i] = WheelPart(parts[i].name, pin, "0 0 0");
    }
    return Import(Urdf(parts)).rover.wheels(0).position().z();
  };
  EXPECT_NEAR(front_height(0.003, "continuous"), 0, 1e-12);
  EXPECT_NEAR(front_height(0.02, "continuous"), 0.02, 1e-12);
  EXPECT_NEAR(front_height(0.003, "fixed"), 0.003, 1e-12);
}

TEST(OddRobots, WheelsOnFixedJointsAreNamed) {
  std::vector<Part> parts = FourWheels();
  for (Part& part : parts) {
    part.name += "_wheel";
    part.type = "fixed";
  }
  EXPECT_THAT(Import(Urdf(parts)).warnings,
              HasSubstr("continuous, to drive it): fl_wheel, fr_wheel"));
}

TEST(OddRobots, LengthsInCentimetresGetAWarning) {
  std::vector<Part> parts;
  for (const char* xyz : {"30 25 0", "30 -25 0", "-30 25 0", "-30 -25 0"}) {
    parts.push_back({.name = absl::StrCat("w", parts.size()),
                     .xyz = xyz,
                     .link = Inertial(1) + CylinderAt(10, 6, 0)});
  }
  EXPECT_THAT(Import(Urdf(parts)).warnings, HasSubstr("lengths are in metres"));
}

TEST(OddRobots, ATwoWheelerWithNoCasterIsSaidToTip) {
  const std::string body = Inertial(10, "xyz='-0.5 0 0.3'") + Box("0.1 0.3 0.6", "-0.5 0 0.3");
  EXPECT_THAT(Import(Urdf(WithRearAxle({}), body)).warnings, HasSubstr("tips over"));
  const Part ball{.name = "ball", .type = "fixed", .xyz = "0 0 -0.07", .link = Sphere(0.03)};
  EXPECT_THAT(Import(Urdf(WithRearAxle({ball}), body)).warnings, Not(HasSubstr("tips over")));
}

TEST(OddRobots, AGuessedCentreOfMassIsReported) {
  const std::string xml = Urdf(FourWheels(), Box("0.5 0.3 0.1"));
  EXPECT_THAT(Import(xml, "chassis: {mass: 9}").warnings, HasSubstr("chassis.center_of_mass"));
  EXPECT_EQ(Import(xml, "chassis: {mass: 9, center_of_mass: [0, 0, 0]}").warnings, "");
}

TEST(OddRobots, NoMarkupHidesDeepNestingFromTheLimit) {
  const std::string deep = "<gazebo reference='base'>" + RepeatedXml("<a>", 200000) +
                           RepeatedXml("</a>", 200000) + "</gazebo>";
  for (const auto& [open, close] : {std::pair("<?a ' ?>", "<?a ' ?>"), {"<1 '>", "<1 '>"}}) {
    EXPECT_THAT(LoadUrdf(WithElements(Urdf(FourWheels()), open + deep + close)).status().message(),
                HasSubstr("nested over"));
  }
  const std::string hidden = "<?a > <![CDATA[ ?>" + deep + "<?a ]]>";
  EXPECT_EQ(Import(WithElements(Urdf(FourWheels()), hidden)).rover.wheels_size(), 4);
}

TEST(OddRobots, TooManyShapesAreRefused) {
  EXPECT_THAT(LoadUrdf(Urdf(FourWheels(), RepeatedXml(Sphere(1), 10000))).status().message(),
              HasSubstr("over 10000 shapes"));
}

}  // namespace
}  // namespace rodasolo::test
