#include <gmock/gmock.h>

#include <cmath>

#include "io/snapshot/snapshot.h"
#include "support/status.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

Vec3 Accelerometer(TestRun& run) { return FromProto(run.rover().imu().acceleration()); }

TEST(Imu, ItReadsGravityAtRestOnAnySlopeAndPlanet) {
  for (const double gravity : {9.81, 1.62}) {
    TestRun run(Cart(absl::Substitute("gravity: $0, terrain: {plane: {slope_deg: 20}}", gravity),
                     "every_wheel: {suspension: none}, start: {heading_deg: 90}"));
    // It faces +y, so the ground rises to its right.
    const Vec3 up = gravity * Vec3(0, -std::sin(Radians(20)), std::cos(Radians(20)));
    EXPECT_LT((Accelerometer(run) - up).norm(), 1e-9);
    run.Command("brake: 1").Run(2);
    EXPECT_LT((Accelerometer(run) - up).norm(), 1e-5);
    EXPECT_LT(FromProto(run.rover().imu().angular_velocity()).norm(), 1e-6);
  }
}

TEST(Imu, ItReadsZeroInFreeFallAndItsSpinInItsOwnAxes) {
  for (const char* solver : {"", "solver: {substeps: 3}"}) {
    TestRun run(Cart(solver,
                     "start: {drop: 50, heading_deg: 90, angular_velocity: [0, 2, 0]},"
                     "every_wheel: {suspension: none}"));
    run.Run(1, [&] { EXPECT_LT(Accelerometer(run).norm(), 1e-9); });
    EXPECT_LT((FromProto(run.rover().imu().angular_velocity()) - Vec3(0, 2, 0)).norm(), 1e-4);
    run.Change("chassis {linear_velocity {x: 30}}").Step();
    EXPECT_LT(Accelerometer(run).norm(), 1e-9) << "a velocity that is set is no acceleration";
  }
}

TEST(Imu, ItsSumOverALandingInSubstepsIsTheChangeOfVelocity) {
  TestRun run(
      Cart("soil: {bekker: {preset: dry_sand}}, solver: {attempts: 3}", "start: {drop: 0.3}"));
  double velocity = 0;
  run.Run(1, [&] {
    velocity += ((run.Orientation() * Accelerometer(run)).z() - kG) / 60;
    EXPECT_NEAR(velocity, run.Velocity().z(), 1e-3);
  });
}

TEST(Imu, InATurnItReadsSpeedTimesYawRateTowardTheCentre) {
  TestRun run("rovers: [{preset: viper, every_wheel: {suspension: none, max_speed: 20}}]");
  run.Command("speed: 2 yaw_rate: 0.5").Run(5);
  EXPECT_NEAR(Accelerometer(run).y(), 2 * 0.5, 0.02);
  EXPECT_NEAR(Accelerometer(run).x(), 0, 0.02);
  EXPECT_NEAR(run.rover().imu().angular_velocity().z(), 0.5, 0.01);
}

TEST(Odometry, OnFirmGroundItFollowsTheRoverWithEveryDrive) {
  const struct {
    const char* preset;
    const char* command;
    double error;  // Per metre or radian.
  } cases[] = {{"cart", "speed: 0.5", 0.005},
               {"cart", "speed: 0.5 yaw_rate: 0.3", 0.05},
               {"leo", "speed: -0.2 yaw_rate: 0.3", 0.05},
               {"tracked", "speed: 0.5 yaw_rate: -0.3", 0.05},
               {"buggy", "speed: 1 yaw_rate: 0.2", 0.02},
               {"curiosity", "speed: 0.3 yaw_rate: -0.1", 0.02},
               {"curiosity", "yaw_rate: 0.1", 0.03},
               {"viper", "speed: 0.4 side_speed: 0.3", 0.02}};
  for (const auto& [preset, command, error] : cases) {
    SCOPED_TRACE(absl::Substitute("$0: $1", preset, command));
    TestRun run(absl::Substitute("rovers: [{preset: $0, start: {x: 3, heading_deg: 90}}]", preset));
    run.Command(command).Run(10);
    const v1::Odometry& odometry = run.rover().odometry();
    const Vec3 ahead = run.Orientation() * Vec3::UnitX();
    const double turned = std::atan2(-ahead.x(), ahead.y());
    const double tolerance = error * (0.5 + run.rover().distance());
    EXPECT_NEAR(odometry.x(), run.Position().y(), tolerance);
    EXPECT_NEAR(odometry.y(), 3 - run.Position().x(), tolerance);
    EXPECT_NEAR(odometry.distance(), run.rover().distance(), tolerance);
    EXPECT_NEAR(std::remainder(odometry.heading() - turned, 2 * kPi), 0,
                error * (0.5 + std::abs(turned)));
  }
}

TEST(Odometry, ItCountsWheelsThatSpinInPlaceAndNotALockedSlide) {
  TestRun spinning(Cart("soil: {rigid: {friction: 0}}"));
  spinning.Command("wheel_speed: 5").Run(2);
  EXPECT_NEAR(spinning.rover().odometry().x(), 5 * kCartRadius * 2, 1e-3);
  EXPECT_NEAR(spinning.rover().distance(), 0, 1e-3);

  TestRun sliding(Cart("", "start: {velocity: [2, 0, 0]}"));
  sliding.Command("brake: 1").Run(1);
  EXPECT_NEAR(sliding.rover().odometry().distance(), 0, 1e-4);
  EXPECT_GT(sliding.rover().distance(), 0.3);
}

TEST(MotorEnergy, AClimbCostsWeightTimesRiseAndADescentGivesNoneBack) {
  for (const char* preset : {"cart", "curiosity", "buggy"}) {
    SCOPED_TRACE(preset);
    TestRun run(absl::Substitute(
        "{terrain: {plane: {slope_deg: 10}}, solver: {substeps: 2}, rovers: [{preset: $0}]}",
        preset));
    run.Command("speed: 0.5").Run(3);
    const double energy = run.rover().motor_energy();
    const double height = run.Position().z();
    run.Run(4);
    const double mass = TotalMass(run.simulation().scenario().rovers(0));
    const double work = mass * kG * (run.Position().z() - height);
    // A tyre's slip takes the rest.
    EXPECT_NEAR(run.rover().motor_energy() - energy, work / (1 - run.wheel(0).slip()),
                0.005 * work);

    run.Command("speed: -0.5").Run(3);
    const double at_top = run.rover().motor_energy();
    EXPECT_NEAR(run.Run(2).rover().motor_energy(), at_top, 1e-3 * work);
    EXPECT_GE(run.rover().motor_energy(), at_top);
  }
}

TEST(MotorEnergy, OnTheLevelItBecomesKineticEnergy) {
  TestRun cart(Cart("", "every_wheel: {suspension: none}"));
  cart.Command("torque: 0.1").Run(3);
  const double moved = kCartMass + 4 * 0.001 / Square(kCartRadius);
  EXPECT_NEAR(cart.rover().motor_energy() / (moved * cart.Velocity().squaredNorm() / 2), 1, 1e-3);

  TestRun rays("{soil: {prototype: {}}, rovers: [{preset: prototype}]}");
  rays.Run(3).Command("throttle: 0.1").Run(3);
  EXPECT_NEAR(rays.rover().motor_energy() / (12 * rays.Velocity().squaredNorm() / 2), 1, 0.02);
}

TEST(MotorEnergy, AServoThatLiftsAMassDoesItsWork) {
  TestRun run(Cart("",
                   "every_wheel: {suspension: none}, links: [{name: lift, joint: prismatic, "
                   "position: [0, 0, 0.2], mass: 2, servo: {max_speed: 0.1}}]"));
  run.Command("joints {name: 'lift' position: 0.3}").Run(4);
  EXPECT_NEAR(run.rover().motor_energy(), 2 * kG * 0.3, 0.02);
}

TEST(HeightScan, ItTurnsWithTheRoverAndSeesBodiesWhereTheyHaveMovedTo) {
  TestRun run(
      Cart("terrain: {plane: {slope_deg: 10}, bodies: ["
           "{box: [0.5, 0.5, 1], position: [-1, 0, 0.25], velocity: [0, 1, 0]},"
           "{box: [0.5, 0.5, 1], position: [1, 1, 0.25], sensor: true}]}",
           "start: {heading_deg: 90}, height_scan: {columns: 5, rows: 3, spacing: 1},"
           "every_wheel: {suspension: none}"));
  run.Command("brake: 1").Run(2);
  ASSERT_EQ(run.rover().height_scan_size(), 15);
  for (int i = 0; i < 15; ++i) {
    const int row = i / 5;  // The first is on its right, which is +x.
    const double ground = std::tan(Radians(10)) * (run.Position().x() + 1 - row);
    EXPECT_NEAR(run.rover().height_scan(i), (i == 14 ? 0.75 : ground) - run.Position().z(), 1e-4)
        << i;
  }
}

TEST(HeightScan, ItIsEmptyUnlessAskedForAndNanPastTheEdge) {
  EXPECT_EQ(TestRun(Cart()).rover().height_scan_size(), 0);
  EXPECT_EQ(TestRun(Cart("", "height_scan: {}")).rover().height_scan_size(), 81);
  TestRun run(Cart("terrain: {generated: {size: 8, cell: 1, rocks: 0}}",
                   "height_scan: {columns: 3, rows: 1, spacing: 5}"));
  EXPECT_THAT(run.rover().height_scan(),
              testing::ElementsAre(testing::IsNan(), testing::Lt(0), testing::IsNan()));
}

TEST(Sensors, ASnapshotKeepsThemASetStateLeavesThemAndAResetClearsThem) {
  TestRun run(Cart("soil: {bekker: {preset: dry_sand}}", "height_scan: {}"));
  const auto bits = [](const Simulation& simulation) {
    v1::SimulationState state;
    simulation.ReadState(&state);
    return state.rovers(0).SerializeAsString();
  };
  const std::string start = bits(run.simulation());
  run.Command("speed: 0.5 yaw_rate: 0.3").Run(1);
  const auto resumed = Must(Simulation::Resume(Must(run.simulation().TakeSnapshot()),
                                               BuiltinSoils(), "resumed", kNoLimits));
  EXPECT_EQ(bits(*resumed), bits(run.simulation()));
  Must(resumed->Step());
  EXPECT_EQ(bits(*resumed), bits(run.Step().simulation()));

  const v1::RoverState before = run.rover();
  run.Change("chassis {position {x: 9 z: 1}}");
  EXPECT_EQ(run.rover().odometry().x(), before.odometry().x());
  EXPECT_EQ(run.rover().motor_energy(), before.motor_energy());
  Must(run.simulation().Reset());
  EXPECT_EQ(bits(run.simulation()), start);
}

}  // namespace
}  // namespace rodasolo::test
