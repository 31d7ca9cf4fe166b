// Motors, brakes, tyres, and the ways that rovers turn.
#include <gtest/gtest.h>

#include <cmath>

#include "boundary/wheel_geometry.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

constexpr const char* kFrontSteering =
    "wheels: [{name: fl, steering: {}}, {name: fr, steering: {}}]";
constexpr const char* kCornerSteering = "every_wheel: {steering: {max_angle_deg: 90}}";

Vec3 BodyFrameVelocity(TestRun& run) { return run.Orientation().conjugate() * run.Velocity(); }

TEST(Drive, OneSpeedAndYawRateCommandWorksOnEveryDrive) {
  for (const char* drive : {"drive: skid", "drive: tracks", kFrontSteering, kCornerSteering,
                            "drive: ackermann, every_wheel: {steering: {}}"}) {
    for (const double speed : {0.5, -0.5}) {
      TestRun run(Cart("", drive));
      run.Command(Substitute("speed: $0 yaw_rate: 0.3", speed)).Run(5);
      EXPECT_NEAR(BodyFrameVelocity(run).x(), speed, 0.01) << drive;
      EXPECT_NEAR(run.Spin().z(), 0.3, 0.006) << drive;
      EXPECT_EQ(run.rover().solver_misses(), 0) << drive;
    }
  }
}

TEST(Drive, AckermannWheelsPointAtOneCentreAndTurnNoTighterThanTheyCan) {
  TestRun run(Cart("", kFrontSteering));
  run.Command("speed: 0.4 yaw_rate: 0.2").Run(3);
  EXPECT_NEAR(run.wheel(0).steer_angle(), std::atan(0.6 / (2 - 0.25)), 1e-6);
  EXPECT_NEAR(run.wheel(1).steer_angle(), std::atan(0.6 / (2 + 0.25)), 1e-6);
  for (const char* command : {"speed: 0.2 yaw_rate: 5", "wheel_speed: 2 steer: 1"}) {
    run.Command(command).Run(3);
    EXPECT_NEAR(Degrees(run.wheel(0).steer_angle()), 35, 1e-3);
    EXPECT_NEAR(run.Spin().z(), 0.2 / (0.25 + 0.6 / std::tan(Radians(35))), 0.003);
  }
}

TEST(Drive, SteeredCornersTurnOnTheSpotAndCrab) {
  TestRun run(Cart("", kCornerSteering));
  run.Command("yaw_rate: 0.5").Run(4);
  // Each wheel's twist takes the force μ·N·b / (4·R), and so a slip of b² / (8·R²).
  const double slip = Square(0.08) / (8 * (Square(0.3) + Square(0.25)));
  EXPECT_NEAR(run.Spin().z(), 0.5 * (1 - slip), 1e-4);
  EXPECT_LT(run.Position().head<2>().norm(), 1e-3);
  EXPECT_NEAR(run.wheel(0).slip(), -slip, 1e-4);
  run.Command("speed: 0.1 side_speed: 0.2").Run(4);
  EXPECT_LT((BodyFrameVelocity(run) - Vec3(0.1, 0.2, 0)).norm(), 1e-3);
  EXPECT_NEAR(run.Spin().z(), 0, 1e-3);
}

TEST(Drive, SteerTurnsLeftOnEveryDrive) {
  for (const char* drive : {"every_wheel: {max_torque: 2, max_speed: 5}", kFrontSteering}) {
    TestRun run(Cart("", drive));
    EXPECT_GT(run.Command("throttle: 0.02 steer: 0.9").Run(1).Spin().z(), 0.1) << drive;
  }
}

TEST(Drive, UnderThrottleOrTorqueASkidRoversInnerSideKeepsItsShareOfTheSpeed) {
  for (const char* preset : {"leo", "tracked"}) {
    for (const char* command :
         {"throttle: 0.9 steer: 0.3", "throttle: -0.9 steer: 0.3", "torque: 99 steer: 0.25"}) {
      TestRun run(Substitute("rovers: [{preset: $0}]", preset));
      run.Command(command).Run(6);
      const double outer = run.wheel(run.rover().wheels_size() - 1).spin();
      EXPECT_NEAR(run.wheel(0).spin() / outer, 0.5, 0.01) << preset << " " << command;
      EXPECT_GT(run.Spin().z() / outer, 0.01) << preset << " " << command;
    }
  }
}

TEST(Drive, ATracksRimsMoveTogetherThoughOneIsDriven) {
  TestRun run(Cart("",
                   "drive: tracks, every_wheel: {max_speed: 1000}, wheels: [{name: fl, driven: "
                   "false}, {name: fr, driven: false}]"));
  run.Command("torque: 5").Run(0.5);
  EXPECT_GT(run.wheel(2).slip(), 0.5);
  EXPECT_NEAR(run.wheel(0).spin(), run.wheel(2).spin(), 1e-3);
}

TEST(Drive, AWheelsOwnCommandOverridesTheRovers) {
  TestRun run(Cart("gravity: 0", Substitute("start: {drop: 1}, $0", kFrontSteering)));
  run.Command(
      "wheel_speed: 2 wheels {name: 'fl' wheel_speed: -3 steer_angle: 0.2} wheels {name: 'rr' "
      "brake: 1}");
  run.Run(0.5);
  EXPECT_NEAR(run.wheel(0).spin(), -3, 1e-6);
  EXPECT_NEAR(run.wheel(0).steer_angle(), 0.2, 1e-6);
  EXPECT_NEAR(run.wheel(1).spin(), 2, 1e-6);
  EXPECT_NEAR(run.wheel(3).spin(), 0, 1e-6);
}

TEST(Motor, ItsTorqueLimitsTheAccelerationAndItsSpeedLimitEndsIt) {
  for (const char* command : {"wheel_speed: 100", "torque: 100", "throttle: 1", "speed: 10"}) {
    TestRun run(Cart("", "every_wheel: {max_torque: 0.3, max_speed: 15}"));
    run.Run(1).Command(command);
    const double mass = kCartMass + 4 * 0.001 / Square(kCartRadius);
    EXPECT_NEAR(run.Run(1).Velocity().x(), 4 * 0.3 / kCartRadius / mass, 0.005) << command;
    // As the chassis pitches back, a wheel that is not held to a speed coasts a little past it.
    EXPECT_NEAR(run.Run(3).wheel(0).spin(), 15, 0.15) << command;
    EXPECT_NEAR(run.wheel(0).torque(), 0, 1e-4) << command;
  }
}

TEST(Motor, OnASlopeItSettlesWhereItsCurveMeetsTheLoad) {
  const double needed = kCartMass * kG * std::sin(Radians(10)) * kCartRadius / 4;
  for (const double sign : {1.0, -1.0}) {
    TestRun run(
        Cart("terrain: {plane: {slope_deg: 10}}",
             Substitute("start: {heading_deg: $0}, every_wheel: {max_torque: 1, spin_inertia: "
                        "1e-6, torque_curve: [[0, 0.8], [2, 1], [4, 1], [14, 0]]}",
                        sign > 0 ? 0 : 180)));
    run.Command(Substitute("throttle: $0", sign)).Run(6);
    EXPECT_NEAR(run.wheel(0).spin(), sign * (14 - 10 * needed), 0.01);
    EXPECT_NEAR(run.wheel(0).torque(), sign * needed, 1e-3);
  }
}

TEST(Motor, OnLevelGroundWheelsAtOneSpeedDoNotPushAgainstEachOther) {
  TestRun run(Cart("", kFrontSteering));
  run.Command("speed: 1 yaw_rate: 0.25").Run(5);
  const double grip = kMu * kCartMass * kG / 4 * kCartRadius;
  for (const v1::WheelReport& wheel : run.rover().wheels())
    EXPECT_LT(std::abs(wheel.torque()), 0.1 * grip);
}

TEST(Brake, APartBrakeGivesItsShareOfTheTorque) {
  TestRun run(Cart("", "every_wheel: {brake_torque: 1, spin_inertia: 1e-6}"));
  run.Command("speed: 2").Run(2).Command("brake: 0.3");
  EXPECT_NEAR(run.Run(1).Velocity().x(), 2 - 4 * 0.3 / kCartRadius / kCartMass, 0.005);
  EXPECT_NEAR(run.wheel(0).torque(), -0.3, 1e-9);
  EXPECT_NEAR(run.Run(3).Velocity().x(), 0, 1e-6);
}

TEST(Differential, AWheelOnIceLimitsItsTwinToTheClutchsTorque) {
  for (const double lock : {0.0, 0.2}) {
    TestRun run(Cart(
        "terrain: {bodies: [{box: [40, 0.4, 1], position: [0, 0.25, 0], friction: 0}, "
        "{box: [40, 0.4, 1], position: [0, -0.25, 0], friction: 1}]}",
        Substitute(
            "every_wheel: {spin_inertia: 1e-6}, wheels: [{name: fl, driven: false}, {name: fr, "
            "driven: false}], differentials: [{wheels: [rl, rr], lock_torque: $0}]",
            lock)));
    run.Run(1).Command("wheel_speed: 20").Run(1);
    // The free wheel's share of the motor goes through the clutch, so the other gets twice that.
    EXPECT_NEAR(run.Velocity().x(), 2 * lock / kCartRadius / kCartMass, 0.005);
    EXPECT_NEAR((run.wheel(2).spin() + run.wheel(3).spin()) / 2, 20, 1e-3);
  }
}

TEST(AntiRollBar, ItAddsTwiceItsStiffnessAgainstRoll) {
  const auto roll = [](double bar) {
    // With little friction, so that scrubbing wheels do not jack the struts.
    TestRun run(
        Cart("terrain: {plane: {slope_deg: 2}}, soil: {rigid: {friction: 0.04}}",
             Substitute("start: {heading_deg: 90}, every_wheel: {probe: ray}, anti_roll_bars: "
                        "[{wheels: [fl, fr], stiffness: $0}, {wheels: [rl, rr], stiffness: $0}]",
                        bar)));
    run.Command("wheel_speed: 1").Run(5);
    return run.wheel(0).compression() - run.wheel(1).compression();
  };
  // Leaning shifts the weight, which takes m·g·h from the springs' stiffness against roll.
  const auto stiffness = [](double bar) {
    return (1000 + 2 * bar) * 4 * Square(0.25) - kCartMass * kG * 0.2;
  };
  EXPECT_NEAR(roll(0) / roll(1000), stiffness(1000) / stiffness(0), 0.05);
}

TEST(Tyre, SlipFollowsTheCurveBelowItsPeakAndFrictionPastIt) {
  TestRun climbing(Cart("terrain: {plane: {slope_deg: 15}}", "every_wheel: {tyre: {}}"));
  climbing.Command("wheel_speed: 10").Run(5);
  EXPECT_NEAR(climbing.wheel(0).slip(), 0.06 * std::tan(Radians(15)) / (1.2 * kMu), 5e-4);

  TestRun sliding(Cart(
      "", "every_wheel: {tyre: {along: [[0, 0], [0.1, 1], [0.5, 0.5]]}}, commands: [{brake: 1}]"));
  sliding.Run(2).Change("chassis { linear_velocity { x: 5 } }");
  EXPECT_NEAR(sliding.Run(1).Velocity().x(), 5 - 0.5 * kMu * kG, 0.02);
}

TEST(Tyre, ASideSlopeIsCrossedAtTheCurvesSlipAngle) {
  TestRun run(Cart("terrain: {plane: {slope_deg: 15}}",
                   "start: {heading_deg: 90}, every_wheel: {tyre: {}}"));
  const Vec3 velocity = BodyFrameVelocity(run.Command("wheel_speed: 10").Run(4));
  EXPECT_NEAR(Degrees(std::atan2(velocity.y(), velocity.x())),
              3 * std::tan(Radians(15)) / (1.2 * kMu), 0.03);
}

TEST(Tyre, BothWaysTogetherStayOnOneEllipse) {
  TestRun run(Cart(
      "",
      "every_wheel: {tyre: {along: [[0, 1]], across_deg: [[0, 0.5]]}}, commands: [{brake: 1}]"));
  run.Run(2).Change("chassis { linear_velocity { x: 3 y: 3 } }").Run(0.2);
  for (const v1::WheelReport& wheel : run.rover().wheels()) {
    const Vec3 force = FromProto(wheel.applied().force()) / (kMu * wheel.load());
    const ContactFrame frame = FrameOf(run.Orientation() * Vec3::UnitY(), Vec3::UnitZ());
    EXPECT_NEAR(std::hypot(force.dot(frame.heading), force.dot(frame.side) / 0.5), 1, 0.01);
  }
}

}  // namespace
}  // namespace rodasolo::test
