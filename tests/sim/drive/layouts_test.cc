// `speed`, `yaw_rate` and odometry, for any layout of wheels.
#include "sim/drive/layouts.h"

#include <gtest/gtest.h>

#include <cmath>

namespace rodasolo::test {
namespace {

using absl::Substitute;

struct Layout {
  const char* name;
  std::string rover;
  double tolerance = 0.03;  // Of the speed and the yaw rate.
};

// Six wheels on struts. $0 is more keys for the front pair, and $1 for the rear one.
constexpr const char* kThreeAxles = R"(
  chassis: {mass: 60, size: [1, 0.4, 0.1]}, every_wheel: {radius: 0.12, suspension: {frequency: 3}},
  wheels: [{position: [0.7, 0.35, -0.15], $0}, {position: [0.7, -0.35, -0.15], $0},
           {position: [-0.2, 0.35, -0.15]}, {position: [-0.2, -0.35, -0.15]},
           {position: [-0.5, 0.35, -0.15], $1}, {position: [-0.5, -0.35, -0.15], $1}])";

std::vector<Layout> Layouts() {
  return {
      {"two wheels and a caster", kCasterRobot},
      {"a trailer", Substitute(kTractorAndTrailer, "false")},
      {"a driven trailer", Substitute(kTractorAndTrailer, "true")},
      {"an articulated frame", kArticulatedLoader},
      {"omni wheels", kThreeOmniWheels},
      {"mecanum wheels", kMecanumCart},
      {"a load to one side", "preset: cart, chassis: {center_of_mass: [0, 0.05, 0]}", 0.1},
      {"a load in front", "preset: cart, chassis: {center_of_mass: [0.08, 0, 0]}", 0.1},
      {"a load at one corner, with no springs",
       "preset: cart, every_wheel: {suspension: none}, chassis: {center_of_mass: [0.06, 0.04, 0]}",
       0.1},
      {"skid with undriven front wheels",
       "preset: cart, chassis: {center_of_mass: [-0.2, 0, 0]}, "
       "wheels: [{name: fl, driven: false}, {name: fr, driven: false}]",
       0.1},
      {"omni wheels as casters",
       "preset: cart, wheels: [{name: fl, driven: false, rollers: {}}, "
       "{name: fr, driven: false, rollers: {}}]"},
      {"driven omni wheels in front",
       "preset: cart, wheels: [{name: fl, rollers: {}}, {name: fr, rollers: {}}]"},
      {"rear steering",
       "preset: cart, wheels: [{name: rl, steering: {}}, {name: rr, steering: {}}]"},
      {"a tricycle", R"(chassis: {mass: 20, size: [0.4, 0.2, 0.05]}, wheels: [
         {position: [0.4, 0, -0.1], steering: {max_angle_deg: 90}},
         {position: [-0.2, 0.3, -0.1], driven: false}, {position: [-0.2, -0.3, -0.1], driven: false}])"},
      {"leaning, offset kingpins and camber", R"(preset: cart, wheels: [
         {name: fl, axle: [0, 1, 0.03], steering: {axis: [-0.1, -0.25, 1], pivot: [0.32, 0.17, -0.13]}},
         {name: fr, axle: [0, 1, -0.03], steering: {axis: [-0.1, 0.25, 1], pivot: [0.32, -0.17, -0.13]}}])"},
      {"three axles, skid", Substitute(kThreeAxles, "", ""), 0.05},
      {"a tandem axle", Substitute(kThreeAxles, "steering: {}", ""), 0.05},
      {"steering at both ends", Substitute(kThreeAxles, "steering: {}", "steering: {}")},
  };
}

TEST(Layouts, EachFollowsItsSpeedAndYawRateAndOdometryAgrees) {
  constexpr double kSpeed = 0.6;
  constexpr double kYawRate = 0.2;
  for (const auto& [name, rover, tolerance] : Layouts()) {
    SCOPED_TRACE(name);
    TestRun run(WithRover(rover));
    run.Command(Substitute("speed: $0 yaw_rate: $1", kSpeed, kYawRate)).Run(15);
    const v1::RoverState before = run.rover();
    run.Run(1);
    const double offset = run.simulation().scenario().rovers(0).chassis().center_of_mass().y();
    EXPECT_NEAR(OwnVelocity(run).x(), kSpeed - kYawRate * offset, tolerance * kSpeed);
    EXPECT_NEAR(run.Spin().z(), kYawRate, tolerance * kYawRate);
    const v1::Odometry& odometry = run.rover().odometry();
    EXPECT_NEAR(odometry.heading() - before.odometry().heading(), run.Spin().z(),
                tolerance * kYawRate);
    EXPECT_NEAR(odometry.distance() - before.odometry().distance(),
                run.rover().distance() - before.distance(), tolerance * kSpeed);
    EXPECT_EQ(run.rover().solver_misses(), 0);
  }
}

TEST(Layouts, ThrottleDrivesEachAheadAndSteerTurnsItLeft) {
  for (const Layout& layout : Layouts()) {
    SCOPED_TRACE(layout.name);
    TestRun run(WithRover(layout.rover));
    run.Command("throttle: 0.1").Run(1);
    EXPECT_GT(OwnVelocity(run).x(), 0.1);
    EXPECT_NEAR(OwnVelocity(run).y(), 0, 0.02 * OwnVelocity(run).x());
    run.Command("wheel_speed: 3 steer: 0.4").Run(3);
    EXPECT_GT(run.Spin().z(), 0.03);
  }
}

TEST(Layouts, ACasterLeavesTheRimsAtThoseOfADifferentialDrive) {
  TestRun run(WithRover(kCasterRobot));
  run.Command("speed: 0.5 yaw_rate: 0.3").Run(3);
  EXPECT_NEAR(0.08 * run.wheel(0).spin(), 0.5 - 0.3 * 0.18, 1e-4);
  EXPECT_NEAR(0.08 * run.wheel(1).spin(), 0.5 + 0.3 * 0.18, 1e-4);
  run.Command("yaw_rate: -1").Run(3);
  EXPECT_NEAR(run.Spin().z(), -1, 0.02);
}

TEST(Layouts, ABallCasterCarriesItsShareAndIsNoChassisContact) {
  const std::string rover = R"(
    chassis: {mass: 6, size: [0.3, 0.2, 0.06], center_of_mass: [-0.043, 0, 0.04], box_center: [-0.08, 0, 0.04],
              colliders: [{sphere: 0.02, position: [-0.2, 0, -0.04], friction: 0.02}]},
    every_wheel: {radius: 0.06, width: 0.05}, wheels: [{position: [0, 0.15, 0]}, {position: [0, -0.15, 0]}])";
  for (const char* soil : {"", "soil: {bekker: {}}"}) {
    TestRun run(WithRover(rover, soil));
    EXPECT_NEAR(run.Command("brake: 1").Run(2).TotalLoad() / (6 * kG), 1 - 0.043 / 0.2, 0.04);
    EXPECT_EQ(run.Count(v1::EVENT_KIND_CHASSIS_CONTACT), 0);
  }
}

TEST(Layouts, ATrailerDoesNotMoveTheCentreOfTheTurn) {
  TestRun run(WithRover(Substitute(kTractorAndTrailer, "false")));
  run.Command("speed: 1 yaw_rate: 0.2").Run(20);
  EXPECT_NEAR(run.wheel(0).steer_angle(), std::atan(1 / 4.6), 1e-4);
  EXPECT_NEAR(run.wheel(1).steer_angle(), std::atan(1 / 5.4), 1e-4);
  EXPECT_NEAR(run.rover().joints(0).position(), -std::asin(2.0 / 5), 0.005);
}

TEST(Layouts, AJointCommandHoldsASteeringLinkUntilTheNextTurn) {
  TestRun run(WithRover(kArticulatedLoader));
  const auto hinge = [&] { return run.rover().joints(0).position(); };
  run.Command("joints {name: 'rear' position: 0.3}").Run(2).Command("speed: 0.3").Run(2);
  EXPECT_NEAR(hinge(), 0.3, 1e-3);
  run.Command("speed: 0.3 yaw_rate: -0.1").Run(3);
  EXPECT_NEAR(run.Spin().z(), -0.1, 0.003);
  run.Command("speed: 0.3").Run(3);
  EXPECT_NEAR(hinge(), 0, 1e-3);
}

TEST(Layouts, AtTheMotorsTopSpeedTheRadiusIsKept) {
  for (const char* rover :
       {"preset: leo", "preset: curiosity", "preset: tracked", kCasterRobot, kMecanumCart}) {
    SCOPED_TRACE(rover);
    TestRun run(WithRover(rover));
    run.Command("speed: 8 yaw_rate: 1").Run(8);
    EXPECT_LT(OwnVelocity(run).x(), 3);
    EXPECT_NEAR(OwnVelocity(run).x() / run.Spin().z(), 8, 0.8);
  }
}

TEST(Layouts, LeosOuterWheelsRunAtTheirTopSpeedInATurnThatIsTooFast) {
  TestRun run(WithRover("preset: leo"));
  run.Command("speed: 0.5 yaw_rate: 0.3").Run(4);
  EXPECT_NEAR(run.wheel(1).spin(), 6, 1e-3);
  EXPECT_NEAR(OwnVelocity(run).x() / run.Spin().z(), 0.5 / 0.3, 0.05);
}

TEST(Layouts, BadAxesAndDrivesNameTheirField) {
  const auto error = [](const std::string& keys) {
    return std::string(Create(WithRover("preset: cart, " + keys)).status().message());
  };
  using testing::HasSubstr;
  EXPECT_THAT(error("every_wheel: {axle: [0, 0, 1]}"), HasSubstr(".axle must be a direction"));
  EXPECT_THAT(error("every_wheel: {axle: [0, 0, 0]}"), HasSubstr(".axle must be a direction"));
  EXPECT_THAT(error("every_wheel: {steering: {axis: [1, 0, 0]}}"), HasSubstr(".steering.axis"));
  EXPECT_THAT(error("drive: omni"), HasSubstr(".drive needs at least three driven wheels"));
  EXPECT_THAT(error("drive: mecanum, every_wheel: {tyre: {}}"), HasSubstr("cannot have a `tyre`"));
  EXPECT_THAT(error("commands: [{side_speed: 1}]"), HasSubstr("drive: mecanum"));
}

TEST(Layouts, WheelsInsideTheChassissBoxAreCalledThat) {
  TestRun run(WithRover("preset: cart, chassis: {size: [1, 1, 0.6]}"));
  EXPECT_THAT(run.simulation().warnings(),
              testing::Contains(testing::HasSubstr("reaches 0.07 m below every wheel")));
  EXPECT_THAT(Create(WithRover("chassis: {size: [1, 1, 1]}, wheels: [{position: [0, 0, 0]}]"))
                  .status()
                  .message(),
              testing::HasSubstr("the wheels are inside this box"));
}

}  // namespace
}  // namespace rodasolo::test
