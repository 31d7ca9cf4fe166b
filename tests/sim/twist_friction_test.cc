// A wheel's resistance to being steered on rigid ground, against Coulomb's law on a line.
#include <gtest/gtest.h>

#include <cmath>

#include "support/test_run.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

constexpr double kCartWidth = 0.08;

// The cart without suspension, so that its wheels stay flat. Its first wheel has the keys
// `steering`.
std::string SteeredCart(const std::string& steering, const std::string& world = "",
                        const std::string& wheel = "") {
  return Cart(world, Substitute("every_wheel: {suspension: none, $1}, wheels: [{name: fl, "
                                "steering: {max_angle_deg: 90, $0}}]",
                                steering, wheel));
}

// N·m about the vertical, with which the ground acts on a wheel at its hub.
double TwistTorque(const v1::WheelReport& wheel) { return wheel.applied().torque().z(); }

double FullTorque(const v1::WheelReport& wheel) { return kMu * wheel.load() * kCartWidth / 4; }

TEST(TwistFriction, ABrakedWheelSteersOnlyWithMoreTorqueThanMuNBOverFour) {
  for (const char* wheel :
       {"", "probe: ray", "probe: sphere", "tyre: {along: [[0, 0], [0.1, 1]]}"}) {
    for (const double gravity : {kG, 1.62}) {
      for (const double ratio : {0.95, 1.05}) {
        const double needed = kMu * kCartMass * gravity / 4 * kCartWidth / 4;
        TestRun run(SteeredCart(Substitute("max_torque: $0", ratio * needed),
                                Substitute("gravity: $0", gravity), wheel));
        run.Command("brake: 1").Run(1);
        run.Command("brake: 1 wheels {name: 'fl' steer_angle: 0.2}").Run(5);
        EXPECT_NEAR(run.wheel(0).steer_angle(), ratio > 1 ? 0.2 : 0, 1e-5)
            << wheel << " " << gravity << " " << ratio;
      }
    }
  }
}

TEST(TwistFriction, AWeakServoDoesNotSteerCuriosityAtAnyRate) {
  for (const int rate : {20, 60, 1000}) {
    TestRun run(
        Substitute("{rate: $0, rovers: [{preset: curiosity, wheels: [{name: fl, steering: "
                   "{max_torque: 2}}]}]}",
                   rate));
    run.Command("brake: 1").Run(0.5);
    run.Command("brake: 1 wheels {name: 'fl' steer_angle: 0.7}").Run(3);
    EXPECT_NEAR(run.wheel(0).steer_angle(), 0, 1e-6) << rate;
  }
}

TEST(TwistFriction, SteeringTakesTheWorkOfTheTorqueOverTheAngle) {
  TestRun run(SteeredCart("max_speed: 0.5"));
  run.Command("brake: 1").Run(1).Command("brake: 1 wheels {name: 'fl' steer_angle: 1}").Run(1);
  const double torque = FullTorque(run.wheel(0));
  EXPECT_NEAR(TwistTorque(run.wheel(0)), -torque, 0.01 * torque);
  EXPECT_NEAR(run.Run(2).rover().motor_energy(), torque, 0.02 * torque);
}

TEST(TwistFriction, AWheelInTheAirSteersFreely) {
  TestRun run(Cart("gravity: 0",
                   "start: {drop: 0.001}, wheels: [{name: fl, steering: {max_torque: 0.01}}]"));
  run.Command("wheels {name: 'fl' steer_angle: 0.2}").Run(5);
  EXPECT_NEAR(run.wheel(0).steer_angle(), 0.2, 0.01);
}

// About an axis e from its centre, the line's torque is μ·N times its mean distance from the axis.
TEST(TwistFriction, AnOffsetAxisTakesTheTorqueOfTheWholeLine) {
  for (const double offset : {0.01, 0.02, 0.03, 0.06}) {
    TestRun run(SteeredCart(Substitute("max_speed: 0.2, pivot: [0.3, $0, -0.13]", 0.25 - offset)));
    run.Command("brake: 1").Run(1).Command("brake: 1 wheels {name: 'fl' steer_angle: 1}").Run(1);
    const v1::WheelReport& wheel = run.wheel(0);
    const Vec3 arm = Eigen::AngleAxisd(wheel.steer_angle(), Vec3::UnitZ()) * Vec3(0, offset, 0);
    const double torque = TwistTorque(wheel) + arm.cross(FromProto(wheel.applied().force())).z();
    const double lever =
        offset < kCartWidth / 2 ? kCartWidth / 4 + offset * offset / kCartWidth : offset;
    EXPECT_NEAR(-torque / (kMu * wheel.load()), lever, 0.01 * lever) << offset;
  }
}

TEST(TwistFriction, AWheelThatSpinsShedsTheTorque) {
  TestRun run(SteeredCart("max_torque: 0.02"));
  run.Command("brake: 1").Run(1);
  ASSERT_GT(FullTorque(run.wheel(0)), 10 * 0.02);
  run.Command("brake: 1 wheels {name: 'fl' brake: 0 wheel_speed: 10 steer_angle: 0.2}").Run(4);
  EXPECT_NEAR(run.wheel(0).steer_angle(), 0.2, 0.01);
}

// Each point of a rolling line creeps, with a force in proportion to its slip up to the tyre's peak
// at slip s. On a path of curvature k, the torque is then μ·N·k·b² / (12·s).
TEST(TwistFriction, ARollingTyreShedsTheTorqueInAWideTurn) {
  for (const double curvature : {0.1, 0.3}) {
    TestRun run(Cart("",
                     "every_wheel: {suspension: none, tyre: {along: [[0, 0], [0.1, 1]]}}, "
                     "wheels: [{name: fl, steering: {}}, {name: fr, steering: {}}]"));
    run.Command(Substitute("speed: 0.5 yaw_rate: $0", 0.5 * curvature)).Run(3);
    const v1::WheelReport& wheel = run.wheel(2);
    const double own_curvature = curvature / (1 - 0.25 * curvature);
    const double expected = kMu * wheel.load() * own_curvature * Square(kCartWidth) / (12 * 0.1);
    EXPECT_NEAR(-TwistTorque(wheel), expected, 0.03 * expected) << curvature;
  }
}

TEST(TwistFriction, ARollingRoverKeepsItsTurningRadius) {
  for (const char* preset : {"curiosity", "viper"}) {
    for (const double radius : {3.0, 10.0, 50.0}) {
      TestRun run(Substitute("rovers: [{preset: $0}]", preset));
      run.Command(Substitute("speed: 0.2 yaw_rate: $0", 0.2 / radius)).Run(6);
      EXPECT_NEAR(run.Spin().z() * radius / 0.2, 1, 0.01) << preset << " " << radius;
      EXPECT_EQ(run.rover().solver_misses(), 0);
    }
  }
}

TEST(TwistFriction, ARoverParkedOnATurntableFeelsNoTorque) {
  TestRun run(Cart(
      "terrain: {bodies: [{box: [4, 4, 0.2], position: [0, 0, 1], angular_velocity: [0, 0, 0.2]}]}",
      "every_wheel: {suspension: none}, commands: [{brake: 1}]"));
  run.Run(3);
  EXPECT_NEAR(run.Spin().z(), 0.2, 1e-5);
  for (const v1::WheelReport& wheel : run.rover().wheels()) {
    EXPECT_LT(std::abs(TwistTorque(wheel)), 0.05 * FullTorque(wheel));
  }
}

TEST(TwistFriction, EachPresetsServosSteerOnTheSpot) {
  for (const char* preset : {"curiosity", "viper", "buggy", "prototype"}) {
    TestRun run(Substitute("{soil: {rigid: {friction: 1.5}}, rovers: [{preset: $0}]}", preset));
    run.Command("brake: 1").Run(2).Command("brake: 1 steer: 1").Run(3);
    const double angle = run.wheel(0).steer_angle();
    EXPECT_GT(angle, 0.4) << preset;
    EXPECT_NEAR(run.Command("brake: 1 steer: 0").Run(3).wheel(0).steer_angle(), 0, 1e-6) << preset;
  }
}

}  // namespace
}  // namespace rodasolo::test
