#include <gmock/gmock.h>

#include <cmath>

#include "io/snapshot/snapshot.h"
#include "support/status.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

Vec3 Felt(TestRun& trial) { return FromProto(trial.rover().imu().acceleration()); }

TEST(Imu, ItReadsGravityAtRestOnAnySlopeAndPlanet) {
  for (const double gravity : {9.81, 1.62}) {
    TestRun trial(Cart(absl::Substitute("gravity: $0, terrain: {plane: {slope_deg: 20}}", gravity),
                       "every_wheel: {suspension: none}, start: {heading_deg: 90}"));
    // It faces +y, so the ground rises to its right.
    const Vec3 up = gravity * Vec3(0, -std::sin(Radians(20)), std::cos(Radians(20)));
    EXPECT_LT((Felt(trial) - up).norm(), 1e-9);
    trial.Command("brake: 1").Run(2);
    EXPECT_LT((Felt(trial) - up).norm(), 1e-5);
    EXPECT_LT(FromProto(trial.rover().imu().angular_velocity()).norm(), 1e-6);
  }
}

TEST(Imu, ItReadsZeroInFreeFallAndItsSpinInItsOwnAxes) {
  for (const char* solver : {"", "solver: {substeps: 3}"}) {
    TestRun trial(Cart(solver,
                       "start: {drop: 50, heading_deg: 90, angular_velocity: [0, 2, 0]},"
                       "every_wheel: {suspension: none}"));
    trial.Run(1, [&] { EXPECT_LT(Felt(trial).norm(), 1e-9); });
    EXPECT_LT((FromProto(trial.rover().imu().angular_velocity()) - Vec3(0, 2, 0)).norm(), 1e-4);
    trial.Change("chassis {linear_velocity {x: 30}}").Step();
    EXPECT_LT(Felt(trial).norm(), 1e-9) << "a velocity that is set is no acceleration";
  }
}

TEST(Imu, ItsSumOverALandingInSubstepsIsTheChangeOfVelocity) {
  TestRun trial(
      Cart("soil: {bekker: {preset: dry_sand}}, solver: {attempts: 3}", "start: {drop: 0.3}"));
  double velocity = 0;
  trial.Run(1, [&] {
    velocity += ((trial.Orientation() * Felt(trial)).z() - kG) / 60;
    EXPECT_NEAR(velocity, trial.Velocity().z(), 1e-3);
  });
}

TEST(Imu, InATurnItReadsSpeedTimesYawRateTowardTheCentre) {
  TestRun trial("rovers: [{preset: viper, every_wheel: {suspension: none, max_speed: 20}}]");
  trial.Command("speed: 2 yaw_rate: 0.5").Run(5);
  EXPECT_NEAR(Felt(trial).y(), 2 * 0.5, 0.02);
  EXPECT_NEAR(Felt(trial).x(), 0, 0.02);
  EXPECT_NEAR(trial.rover().imu().angular_velocity().z(), 0.5, 0.01);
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
    TestRun trial(
        absl::Substitute("rovers: [{preset: $0, start: {x: 3, heading_deg: 90}}]", preset));
    trial.Command(command).Run(10);
    const v1::Odometry& odometry = trial.rover().odometry();
    const Vec3 ahead = trial.Orientation() * Vec3::UnitX();
    const double turned = std::atan2(-ahead.x(), ahead.y());
    const double slack = error * (0.5 + trial.rover().distance());
    EXPECT_NEAR(odometry.x(), trial.Position().y(), slack);
    EXPECT_NEAR(odometry.y(), 3 - trial.Position().x(), slack);
    EXPECT_NEAR(odometry.distance(), trial.rover().distance(), slack);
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
  const std::pair<const char*, double> rovers[] = {
      {"cart", 12}, {"curiosity", 899}, {"buggy", 500}};
  for (const auto& [preset, mass] : rovers) {
    SCOPED_TRACE(preset);
    TestRun trial(absl::Substitute(
        "{terrain: {plane: {slope_deg: 10}}, solver: {substeps: 2}, rovers: [{preset: $0}]}",
        preset));
    trial.Command("speed: 0.5").Run(3);
    const double energy = trial.rover().motor_energy();
    const double height = trial.Position().z();
    trial.Run(4);
    const double work = mass * kG * (trial.Position().z() - height);
    // A tyre's slip takes the rest.
    EXPECT_NEAR(trial.rover().motor_energy() - energy, work / (1 - trial.wheel(0).slip()),
                0.005 * work);

    trial.Command("speed: -0.5").Run(3);
    const double at_top = trial.rover().motor_energy();
    EXPECT_NEAR(trial.Run(2).rover().motor_energy(), at_top, 1e-3 * work);
    EXPECT_GE(trial.rover().motor_energy(), at_top);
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
  TestRun trial(Cart("",
                     "every_wheel: {suspension: none}, links: [{name: lift, joint: prismatic, "
                     "position: [0, 0, 0.2], mass: 2, servo: {max_speed: 0.1}}]"));
  trial.Command("joints {name: 'lift' position: 0.3}").Run(4);
  EXPECT_NEAR(trial.rover().motor_energy(), 2 * kG * 0.3, 0.02);
}

TEST(HeightScan, ItTurnsWithTheRoverAndSeesBodiesWhereTheyNowAre) {
  TestRun trial(
      Cart("terrain: {plane: {slope_deg: 10}, bodies: ["
           "{box: [0.5, 0.5, 1], position: [-1, 0, 0.25], velocity: [0, 1, 0]},"
           "{box: [0.5, 0.5, 1], position: [1, 1, 0.25], sensor: true}]}",
           "start: {heading_deg: 90}, height_scan: {columns: 5, rows: 3, spacing: 1},"
           "every_wheel: {suspension: none}"));
  trial.Command("brake: 1").Run(2);
  ASSERT_EQ(trial.rover().height_scan_size(), 15);
  for (int i = 0; i < 15; ++i) {
    const int row = i / 5;  // The first is on its right, which is +x.
    const double ground = std::tan(Radians(10)) * (trial.Position().x() + 1 - row);
    EXPECT_NEAR(trial.rover().height_scan(i), (i == 14 ? 0.75 : ground) - trial.Position().z(),
                1e-4)
        << i;
  }
}

TEST(HeightScan, ItIsEmptyUnlessAskedForAndNanPastTheEdge) {
  EXPECT_EQ(TestRun(Cart()).rover().height_scan_size(), 0);
  EXPECT_EQ(TestRun(Cart("", "height_scan: {}")).rover().height_scan_size(), 81);
  TestRun trial(Cart("terrain: {generated: {size: 8, cell: 1, rocks: 0}}",
                     "height_scan: {columns: 3, rows: 1, spacing: 5}"));
  EXPECT_THAT(trial.rover().height_scan(),
              testing::ElementsAre(testing::IsNan(), testing::Lt(0), testing::IsNan()));
}

TEST(Sensors, ASnapshotKeepsThemASetStateLeavesThemAndAResetClearsThem) {
  TestRun trial(Cart("soil: {bekker: {preset: dry_sand}}", "height_scan: {}"));
  const auto bits = [](const Simulation& simulation) {
    v1::SimulationState state;
    simulation.ReadState(&state);
    return state.rovers(0).SerializeAsString();
  };
  const std::string start = bits(trial.simulation());
  trial.Command("speed: 0.5 yaw_rate: 0.3").Run(1);
  const auto resumed = Must(Simulation::Resume(Must(trial.simulation().TakeSnapshot()),
                                               BuiltinSoils(), "resumed", kNoLimits));
  EXPECT_EQ(bits(*resumed), bits(trial.simulation()));
  Must(resumed->Step());
  EXPECT_EQ(bits(*resumed), bits(trial.Step().simulation()));

  const v1::RoverState before = trial.rover();
  trial.Change("chassis {position {x: 9 z: 1}}");
  EXPECT_EQ(trial.rover().odometry().x(), before.odometry().x());
  EXPECT_EQ(trial.rover().motor_energy(), before.motor_energy());
  Must(trial.simulation().Reset());
  EXPECT_EQ(bits(trial.simulation()), start);
}

}  // namespace
}  // namespace rodasolo::test
