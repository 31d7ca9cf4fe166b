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

// A car whose front wheels are on the links `left` and `right`. $0 is the link that steers them,
// and $1 the couplings.
constexpr const char* kKnuckles = R"(
  chassis: {mass: 20, size: [0.6, 0.2, 0.05]}, every_wheel: {radius: 0.1, mass: 0.5},
  links: [{name: left, position: [0.3, 0.25, -0.05], axis: [0, 0, 1], mass: 0.1},
          {name: right, position: [0.3, -0.25, -0.05], axis: [0, 0, -1], mass: 0.1},
          {name: steering, mass: 0.1, inertia: [0.001, 0.001, 0.001], servo: {}, $0}],
  couplings: [$1],
  wheels: [{parent: left, position: [0.3, 0.25, -0.05]}, {parent: right, position: [0.3, -0.25, -0.05]},
           {position: [-0.3, 0.25, -0.05]}, {position: [-0.3, -0.25, -0.05]}])";

std::string RackAndPinion() {
  return Substitute(kKnuckles, "joint: prismatic, axis: [0, 1, 0], lower: -0.03, upper: 0.03",
                    "{link: steering, follows: left, ratio: -0.05}, "
                    "{link: right, follows: left, ratio: -1}");
}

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
      {"a steering column",
       Substitute(kKnuckles, "axis: [1, 0, 0], lower: -1.5, upper: 1.5",
                  "{link: left, follows: steering, ratio: 0.4}, "
                  "{link: right, follows: steering, ratio: -0.4}"),
       0.06},
      {"a steering rack", RackAndPinion(), 0.06},
      {"a driven axle on a free turntable", R"(
         chassis: {mass: 20, size: [0.6, 0.2, 0.05]}, every_wheel: {radius: 0.1, mass: 0.5},
         links: [{name: table, position: [0.3, 0, -0.05], axis: [0, 0, 1], mass: 0.5}],
         wheels: [{parent: table, position: [0.3, 0.25, -0.05]}, {parent: table, position: [0.3, -0.25, -0.05]},
                  {position: [-0.3, 0.25, -0.05], driven: false}, {position: [-0.3, -0.25, -0.05], driven: false}])"},
      {"axles that point outward",
       "preset: cart, wheels: [{name: fr, axle: [0, -1, 0]}, {name: rr, axle: [0, -1, 0]}]"},
      {"axles that point outward, steered",
       "preset: cart, wheels: [{name: fl, steering: {}}, "
       "{name: fr, axle: [0, -1, 0], steering: {}}, {name: rr, axle: [0, -1, 0]}]"},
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

// Friction at the ground rocks the bogies, and moves load between their wheels.
TEST(Layouts, ASkidRoverOnRockerBogiesTurnsAsAskedAndStaysInPlace) {
  TestRun run(WithRover(R"(
    chassis: {mass: 40, size: [0.5, 0.4, 0.1], center_of_mass: [0, 0, 0.35], box_center: [0, 0, 0.35]},
    links: [{name: l, position: [0, 0.3, 0.3], mass: 1}, {name: r, position: [0, -0.3, 0.3], mass: 1},
            {name: bl, parent: l, position: [-0.2, 0.3, 0.22], mass: 0.5},
            {name: br, parent: r, position: [-0.2, -0.3, 0.22], mass: 0.5}],
    couplings: [{link: r, follows: l, ratio: -1}], every_wheel: {radius: 0.12},
    wheels: [{parent: l, position: [0.4, 0.35, 0.12]}, {parent: r, position: [0.4, -0.35, 0.12]},
             {parent: bl, position: [0, 0.35, 0.12]}, {parent: br, position: [0, -0.35, 0.12]},
             {parent: bl, position: [-0.4, 0.35, 0.12]}, {parent: br, position: [-0.4, -0.35, 0.12]}])"));
  for (const auto& [speed, yaw_rate] : {std::pair(0.4, 0.2), {0.4, -0.3}, {0.0, 0.3}}) {
    const double heading = run.Command(Substitute("speed: $0 yaw_rate: $1", speed, yaw_rate))
                               .Run(3)
                               .rover()
                               .odometry()
                               .heading();
    run.Run(1);
    EXPECT_NEAR(OwnVelocity(run).x(), speed, 0.01);
    EXPECT_NEAR(run.Spin().z() / yaw_rate, 1, 0.05);
    EXPECT_NEAR((run.rover().odometry().heading() - heading) / run.Spin().z(), 1, 0.05);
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

TEST(Layouts, ARacksTravelLimitsTheTurnAndAJointCommandHoldsIt) {
  TestRun run(WithRover(RackAndPinion()));
  run.Command("speed: 0.3 yaw_rate: 5").Run(3);
  // The inner wheel would reach 0.03 / 0.05 rad, on a wheelbase of 0.6 m and a track of 0.5 m.
  EXPECT_NEAR(0.3 / run.Spin().z(), 0.25 + 0.6 / std::tan(0.6), 0.11);
  run.Command("joints {name: 'steering' position: 0.01}").Run(1).Command("speed: 0.3").Run(1);
  EXPECT_NEAR(run.rover().joints(0).position(), -0.2, 1e-3);
}

TEST(Layouts, OneDrivenWheelOffTheMiddleStillCountsTheDistance) {
  TestRun run(
      WithRover("preset: cart, every_wheel: {driven: false}, wheels: [{name: rl, driven: true}]"));
  run.Command("speed: 0.3").Run(4);
  EXPECT_NEAR(run.rover().odometry().x(), run.Position().x(), 0.02);
  EXPECT_NEAR(run.rover().odometry().heading(), 0, 0.03);
}

TEST(Layouts, ASwerveDriveHoldsASidewaysCourseThatWaversAbout90Degrees) {
  for (const int range : {90, 180}) {
    TestRun run(
        WithRover(Substitute("preset: cart, every_wheel: {steering: {max_angle_deg: $0}}", range)));
    const double start = run.Command("side_speed: 0.3").Run(2).Position().y();
    for (int i = 0; i < 8; ++i) {
      run.Command(Substitute("side_speed: 0.3 speed: $0", i % 2 == 0 ? -0.01 : 0.01)).Run(0.5);
    }
    EXPECT_NEAR(run.Position().y() - start, 1.2, 0.02);
    EXPECT_NEAR(run.Command("side_speed: -0.3").Run(0.5).Velocity().y(), -0.3, 0.01);
    EXPECT_NEAR(OwnVelocity(run.Command("speed: 0.3").Run(2)).x(), 0.3, 0.01);
    EXPECT_NEAR(run.wheel(0).steer_angle(), 0, 1e-3);
  }
}

TEST(Layouts, SteeredWheelsAndOmniWheelsTogetherMoveSideways) {
  TestRun run(
      WithRover("preset: cart, wheels: [{name: fl, steering: {max_angle_deg: 90}}, "
                "{name: fr, steering: {max_angle_deg: 90}}, {name: rl, rollers: {}}, {name: rr, "
                "rollers: {}}]"));
  run.Command("speed: 0.1 side_speed: 0.3").Run(3);
  EXPECT_LT((OwnVelocity(run) - Vec3(0.1, 0.3, 0)).norm(), 0.01);
  const v1::Odometry before = run.rover().odometry();
  const v1::Odometry& after = run.Run(1).rover().odometry();
  EXPECT_NEAR(after.distance() - before.distance(), std::hypot(0.1, 0.3), 0.01);
  EXPECT_NEAR(after.heading(), before.heading(), 0.01);
}

TEST(Layouts, ACommandThatHasDecayedAlmostToZeroStandsStill) {
  for (const char* rover : {"preset: viper", kCasterRobot, kArticulatedLoader}) {
    TestRun run(WithRover(rover));
    run.Command("speed: 1e-200").Run(0.2).Command("speed: 1e-200 yaw_rate: 1e-201").Run(0.2);
    EXPECT_LT(run.Velocity().head<2>().norm(), 0.01);
  }
}

TEST(Layouts, ThePrototypeSoilsDriveHasNoTopSpeed) {
  TestRun run(WithRover("preset: prototype, commands: [{speed: 15}]", "soil: {prototype: {}}"));
  EXPECT_NEAR(run.Run(4).Velocity().x(), 15, 0.01);
}

TEST(Layouts, ARoverBuiltSidewaysDrivesAlikeOnEachSoil) {
  const auto place_after = [](const char* soil, bool is_turned) {
    std::string wheels;
    for (const Vec2& at : {Vec2(1, 0.7), Vec2(1, -0.7), Vec2(-1, 0.7), Vec2(-1, -0.7)}) {
      absl::StrAppend(
          &wheels,
          Substitute("{name: w$0, position: [$1, $2, -0.4]}, ", 2 * (at.x() < 0) + (at.y() < 0),
                     is_turned ? -at.y() : at.x(), is_turned ? at.x() : at.y()));
    }
    TestRun run(WithRover(
        Substitute(
            "chassis: {mass: 12, size: [2.4, 2.4, 0.1]}, start: {heading_deg: $0}, wheels: [$1], "
            "every_wheel: {radius: 0.1, grousers: {count: 12, height: 0.01}, "
            "suspension: {travel: 0.5}, axle: $2}",
            is_turned ? -90 : 0, wheels, is_turned ? "[-1, 0, 0]" : "[0, 1, 0]"),
        Substitute("soil: {$0: {}}", soil)));
    std::string command;
    for (int w = 0; w < 4; ++w) command += Substitute("wheels {name: 'w$0' wheel_speed: 4} ", w);
    return run.Command(command).Run(2).Position();
  };
  for (const char* soil : {"rigid", "bekker", "prototype"}) {
    SCOPED_TRACE(soil);
    const Vec3 place = place_after(soil, false);
    EXPECT_GT(place.x(), 0.4);
    EXPECT_LT((place_after(soil, true) - place).norm(), 1e-3);
  }
}

TEST(Layouts, ASlipperyBellyPlateIsNoBallCaster) {
  TestRun run(WithRover(
      "preset: cart, every_wheel: {suspension: none}, start: {drop: 0.1}, "
      "chassis: {colliders: [{box: [0.5, 0.2, 0.02], position: [0, 0, -0.1], friction: 0.05}]}",
      "terrain: {bodies: [{box: [0.1, 0.1, 0.1], position: [0, 0, 0.08]}]}"));
  EXPECT_GT(run.Run(1).Count(v1::EVENT_KIND_CHASSIS_CONTACT), 0);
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

// Leo's rockers load its outer wheels unequally, so they run at different speeds.
TEST(Layouts, AMotorWhoseTorqueFadesWithSpeedKeepsTheRadiusToo) {
  for (const auto& [rover, tolerance] :
       {std::pair("preset: cart, every_wheel: {max_torque: 3, torque_curve: [[0, 1], [4, 0]]}",
                  0.02),
        std::pair("preset: leo, every_wheel: {torque_curve: [[0, 1], [6, 0]]}", 0.25)}) {
    for (const Vec2& twist : {Vec2(2, 1), Vec2(-2, 1), Vec2(0.3, -0.15), Vec2(2, 0.1)}) {
      SCOPED_TRACE(absl::StrCat(rover, " at ", twist.x(), ", ", twist.y()));
      TestRun run(WithRover(rover));
      run.Command(Substitute("speed: $0 yaw_rate: $1", twist.x(), twist.y())).Run(3);
      const double speed = OwnVelocity(run).x();
      EXPECT_GT(std::abs(speed), 0.1);
      EXPECT_NEAR(run.Spin().z() / speed / (twist.y() / twist.x()), 1, tolerance);
    }
  }
}

TEST(Layouts, BadAxesAndDrivesNameTheirField) {
  const auto error = [](const std::string& keys) {
    return std::string(Create(WithRover("preset: cart, " + keys)).status().message());
  };
  using testing::HasSubstr;
  EXPECT_THAT(error("every_wheel: {axle: [0, 0, 1]}"), HasSubstr(".axle must be a direction"));
  EXPECT_THAT(error("every_wheel: {axle: [0, 0, 0]}"), HasSubstr(".axle must be a direction"));
  EXPECT_THAT(error("every_wheel: {steering: {axis: [1, 0, 0]}}"), HasSubstr(".steering.axis"));
  const std::string outward = "wheels: [{name: fr, axle: [0, -1, 0]}], ";
  EXPECT_THAT(error(outward + "drive: tracks"), HasSubstr(".axle must point to the left"));
  EXPECT_THAT(error(outward + "differentials: [{wheels: [fl, fr]}]"), HasSubstr("axle opposes"));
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
