// Bodies and belts on the Bekker soil, through whole scenarios.

#include <gtest/gtest.h>

#include <cmath>

#include "shapes/readings.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

constexpr const char* kPlateSoil =
    "soil: {bekker: {n: 1.2, kc: 5000, kphi: 400000, cohesion: 500, friction_angle_deg: 30, "
    "shear_modulus: 0.025}}";

// z = (p / (kc / b + kphi))^(1 / n).
double BekkerSinkage(double load, double length, double width) {
  return std::pow(load / (length * width) / (5000 / width + 400000), 1 / 1.2);
}

TEST(SoftSoil, ALooseBoxSinksByBekkersLawAndSleeps) {
  for (const auto& [length, width, mass] :
       {std::tuple(0.6, 0.4, 200.0), {0.2, 0.2, 3.0}, {1.0, 0.3, 40.0}}) {
    TestRun run(Loose(Substitute("{box: [$0, $1, 0.2], position: [0.013, 0, 0.1], mass: $2}",
                                 length, width, mass),
                      kPlateSoil));
    run.Run(4);
    const double expected = BekkerSinkage(mass * kG, length, width);
    EXPECT_NEAR(0.1 - BodyPosition(run).z(), expected, 0.03 * expected) << mass;
    EXPECT_TRUE(run.state().bodies(0).asleep());
  }
}

TEST(SoftSoil, ABellySinksByBekkersLawUnderTheLoadThatTheWheelsLeaveIt) {
  TestRun run(Cart(kPlateSoil,
                   "chassis: {mass: 400, box_center: [0, 0, -0.17]}, every_wheel: {suspension: "
                   "none}, commands: [{brake: 1}]"));
  run.Run(4);
  const double load = ForceOn(run.rover().contacts(), "chassis", "terrain").z();
  EXPECT_NEAR(load + run.TotalLoad(), 400 * kG, 1);
  EXPECT_NEAR(0.22 - run.Position().z(), BekkerSinkage(load, 0.6, 0.4),
              0.03 * BekkerSinkage(load, 0.6, 0.4));
}

TEST(SoftSoil, ADraggedBallRunsAtASteadyDepth) {
  TestRun run(R"({soil: {bekker: {}}, rovers: [{
    chassis: {mass: 40, size: [0.8, 0.4, 0.1]}, every_wheel: {radius: 0.25, width: 0.2},
    wheels: [{position: [0.4, 0.4, -0.1]}, {position: [0.4, -0.4, -0.1]},
             {position: [-0.4, 0.4, -0.1]}, {position: [-0.4, -0.4, -0.1]}],
    links: [{name: ball, joint: prismatic, position: [-0.7, 0, -0.33], mass: 1.33,
             colliders: [{sphere: 0.02, friction: 0.02}]}],
    commands: [{brake: 1}, {time: 1, speed: 0.1}]}]})");
  const auto depth = [&] { return 0.35 - run.Position().z() - run.rover().joints(0).position(); };
  run.Run(1);
  const double at_rest = depth();
  run.Run(3);
  const double moving = depth();
  run.Run(3);
  EXPECT_NEAR(depth(), moving, 0.003);
  // In motion only its leading half bears, so it runs about twice as deep.
  EXPECT_NEAR(depth() / at_rest, 2, 0.5);
}

TEST(SoftSoil, TheTrackedPresetHardlySlipsOnLevelSandAndTurnsWithNoWarning) {
  TestRun run(
      "{soil: {bekker: {preset: dry_sand}}, rovers: [{preset: tracked, commands: [{speed: 0.5}, "
      "{time: 3, speed: 0.3, yaw_rate: 0.4}]}]}");
  EXPECT_GT(run.Run(3).Velocity().x(), 0.99 * 0.5);
  EXPECT_GT(run.Run(3).Spin().z(), 0.2);
  EXPECT_EQ(run.rover().coupling().inaccurate_steps(), 0);
}

TEST(SoftSoil, TheFloorStopsNeitherAPebbleUnderAWheelNorATrackInSnow) {
  TestRun pebble(
      "{soil: {bekker: {}}, terrain: {bodies: [{sphere: 0.01, position: [2, 1.06, 0.01], mass: "
      "0.01}]}, rovers: [{preset: curiosity, commands: [{speed: 0.5}]}]}");
  EXPECT_LT(BodyPosition(pebble.Run(4)).z(), -0.025);
  TestRun snow(
      "{soil: {bekker: {preset: snow}}, rovers: [{preset: tracked, commands: [{speed: 0.5}]}]}");
  snow.Run(3);
  for (const v1::WheelReport& wheel : snow.rover().wheels())
    EXPECT_THAT(wheel.guards(), testing::IsEmpty());
}

// On a slope α the tracks pull W sin α, and Janosi and Hanamoto give their thrust at a slip i as
//   F = (A c + W cos α tan φ) (1 - K / (i L) (1 - exp(-i L / K))).
// The soil is firm, so that its resistance is small.
TEST(SoftSoil, ATrackedRoverClimbsWithTheSlipThatJanosiAndHanamotoGive) {
  for (const double slope : {10.0, 18.0, 24.0}) {
    TestRun run(Substitute(R"({terrain: {plane: {slope_deg: $0}},
        soil: {bekker: {n: 1, kc: 0, kphi: 3e6, cohesion: 0, friction_angle_deg: 30, shear_modulus: 0.025}},
        rovers: [{preset: tracked, chassis: {center_of_mass: [0, 0, 0.02]}, commands: [{speed: 0.3}]}]})",
                           slope));
    const Vec3 start = run.Run(5).Position();
    const double slip = 1 - (run.Run(3).Position() - start).norm() / 3 / 0.3;
    const double travel = slip * 0.84 / 0.025;
    const double thrust =
        std::cos(Radians(slope)) * std::tan(Radians(30)) * (1 - (1 - std::exp(-travel)) / travel);
    EXPECT_NEAR(std::sin(Radians(slope)) / thrust, 1, 0.05) << slope;
  }
}

}  // namespace
}  // namespace rodasolo::test
