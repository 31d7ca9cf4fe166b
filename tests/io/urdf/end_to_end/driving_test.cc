// Rovers from URDFs move as their mechanisms would.
#include <cmath>

#include "absl/strings/str_format.h"
#include "io/urdf/urdf_text.h"
#include "support/files.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

std::string Scene(const std::string& xml, const std::string& keys, const std::string& world = "") {
  return world + "\nrovers: [{urdf: " + WriteTempFile("run.urdf", xml).string() + ", " + keys +
         "}]";
}

Vec3 OwnVelocity(TestRun& run) { return run.Orientation().inverse() * run.Velocity(); }

TEST(UrdfDriving, KingpinsThatLeanStillSteer) {
  std::vector<Part> parts = FourWheels();
  for (int i = 0; i < 2; ++i) {
    parts.push_back({.name = "knuckle_" + parts[i].name,
                     .type = "revolute",
                     .xyz = parts[i].xyz,
                     .axis = i == 0 ? "0 -0.1391 0.9903" : "0 0.1391 0.9903",
                     .joint = Limit(-0.6, 0.6)});
    parts[i] = WheelPart(parts[i].name, parts.back().name, "0 0 0");
  }
  TestRun run(Scene(Urdf(parts), "commands: [{speed: 0.5, yaw_rate: 0.3}]"));
  run.Run(3);
  EXPECT_NEAR(run.Spin().z(), 0.3, 0.015);
  // The inner wheel aims at the centre of the turn, which is on the rear axle's line.
  EXPECT_NEAR(run.wheel(0).steer_angle(), std::atan(0.6 / (0.5 / 0.3 - 0.25)), 0.02);
}

TEST(UrdfDriving, ThreeWheelsAt120DegreesDriveInAnyDirection) {
  std::vector<Part> parts;
  for (int i = 0; i < 3; ++i) {
    const double angle = Radians(60 + 120 * i);
    parts.push_back(
        WheelPart(absl::StrCat("w", i), "base",
                  absl::StrFormat("%.4f %.4f 0", 0.3 * std::cos(angle), 0.3 * std::sin(angle))));
    parts.back().rpy = absl::StrFormat("0 0 %.4f", angle - kPi / 2);
  }
  TestRun run(Scene(Urdf(parts), "commands: [{speed: 0.4, side_speed: -0.2, yaw_rate: 0.3}]"));
  run.Run(3);
  EXPECT_LT((OwnVelocity(run) - Vec3(0.4, -0.2, 0)).norm(), 0.02);
  EXPECT_NEAR(run.Spin().z(), 0.3, 0.015);
}

TEST(UrdfDriving, WheelsWithNoEffortDoNotHelpOnASlope) {
  std::vector<Part> parts = FourWheels();
  for (size_t i = 0; i < 4; ++i)
    parts[i].joint = absl::Substitute("<limit effort='$0' velocity='20'/>", i < 2 ? 0.3 : 0);
  TestRun run(Scene(Urdf(parts), "commands: [{speed: 0.5}]", "terrain: {plane: {slope_deg: 10}}"));
  run.Run(1);
  // Two motors push 14 kg, and each wheel's inertia adds I/r² = 0.5 kg.
  const double acceleration = (2 * 0.3 / 0.1 - 14 * kG * std::sin(Radians(10))) / 16;
  EXPECT_NEAR(OwnVelocity(run).x(), acceleration, 0.03);
}

TEST(UrdfDriving, AxleFrictionAndDampingStopACoastingRover) {
  std::vector<Part> parts = FourWheels();
  for (Part& part : parts) part.joint = "<dynamics damping='0.05' friction='0.02'/>";
  TestRun run(Scene(Urdf(parts), "commands: [{speed: 1}, {time: 2}]"));
  const double start = run.Run(2).Position().x();
  // m dv/dt = -c v - f, with m = 16 kg, c = 4 × 0.05 / r² and f = 4 × 0.02 / r.
  const double time = 16 / 20.0 * std::log(1 + 20 / 0.8);
  EXPECT_NEAR(run.Run(time + 0.1).Position().x() - start, (16 - 0.8 * time) / 20, 0.02);
  EXPECT_NEAR(run.Velocity().x(), 0, 1e-3);
}

TEST(UrdfDriving, ABallCasterCarriesItsShareOnRigidGroundAndOnSoil) {
  const std::string xml =
      Urdf({WheelPart("left", "base", "0 0.2 0"),
            WheelPart("right", "base", "0 -0.2 0"),
            {.name = "ball", .type = "fixed", .xyz = "-0.4 0 -0.05", .link = Sphere(0.05)}},
           Inertial(8, "xyz='-0.1 0 0'") + Box("0.4 0.2 0.05", "-0.1 0 0.05"));
  for (const char* soil : {"soil: {rigid: {}}", "soil: {bekker: {}}"}) {
    TestRun run(Scene(xml, "commands: [{speed: 0}]", soil));
    // The ball has a quarter of the chassis's 8 kg, and the wheels weigh 2 kg.
    EXPECT_NEAR(run.Run(2).TotalLoad() / kG, 8, 0.25) << soil;
  }
}

TEST(UrdfDriving, CastersAMillimetreTooLowDoNotLiftTheDrivenWheels) {
  for (const bool are_balls : {false, true}) {
    std::vector<Part> parts = {WheelPart("left", "base", "0 0.2 0"),
                               WheelPart("right", "base", "0 -0.2 0")};
    for (const char* xyz :
         {"0.4 0.2 -0.001", "0.4 -0.2 -0.001", "-0.4 0.2 -0.001", "-0.4 -0.2 -0.001"}) {
      const std::string name = absl::StrCat("p", parts.size());
      if (are_balls) {
        parts.push_back({.name = name, .type = "fixed", .xyz = xyz, .link = Sphere(0.1)});
      } else {
        parts.push_back({.name = name,
                         .xyz = xyz,
                         .axis = "0 0 1",
                         .link = Inertial(0.1, "", 1e-3, 1e-3, 1e-3)});
        parts.push_back(WheelPart("w" + name, name, "-0.05 0 0"));
      }
    }
    TestRun run(Scene(Urdf(parts), "commands: [{speed: 0.3}]"));
    EXPECT_NEAR(run.Run(2).Velocity().x(), 0.3, 0.01) << are_balls;
  }
}

TEST(UrdfDriving, ARoverWithZDownAndNoMassesDrivesWithAMassAndADifferential) {
  std::vector<Part> parts = {{.name = "left", .xyz = "0 -0.3 -0.4", .link = ""},
                             {.name = "right", .xyz = "0 0.3 -0.4", .link = ""},
                             {.name = "bar", .xyz = "0 0 -0.5", .axis = "0 0 1", .link = ""}};
  for (const char* side : {"left", "right"}) {
    for (const char* x : {"0.4", "-0.4"}) {
      const std::string name = absl::StrCat("w", parts.size());
      parts.push_back({.name = "p" + name,
                       .parent = side,
                       .xyz = absl::StrCat(x, " 0 0.3"),
                       .axis = "0 0 1",
                       .link = ""});
      parts.push_back({.name = name, .parent = "p" + name, .link = kTyre});
    }
  }
  TestRun run(Scene(Urdf(parts, ""),
                    "chassis: {mass: 30}, couplings: [{link: right, follows: left, "
                    "ratio: -1}], commands: [{speed: 0.3, yaw_rate: 0.2}]"));
  run.Run(3);
  EXPECT_NEAR(run.Position().z(), 0.4, 0.01);
  EXPECT_NEAR(OwnVelocity(run).x(), 0.3, 0.015);
  EXPECT_NEAR(run.Spin().z(), 0.2, 0.01);
}

}  // namespace
}  // namespace rodasolo::test
