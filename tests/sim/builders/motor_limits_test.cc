// The top speeds of motors and the accelerations of servos, which keep a rover on the ground.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "support/test_run.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

constexpr double kMoon = 1.62;
constexpr std::array kGravities = {kG, 3.71, kMoon};

double DefaultRimSpeed(double gravity, double radius) { return 3 * std::sqrt(gravity * radius); }

TEST(TopSpeed, EveryKindOfCommandEndsAtAFroudeNumberOfThree) {
  for (const double gravity : kGravities) {
    for (const char* command : {"throttle: 1", "torque: 1e6", "wheel_speed: 1e3", "speed: 1e3"}) {
      TestRun run(Cart(Substitute("gravity: $0", gravity)));
      const double top = DefaultRimSpeed(gravity, kCartRadius);
      // As the chassis pitches back, a wheel that is not held to a speed coasts a little past it.
      EXPECT_NEAR(run.Run(1).Command(command).Run(4).Velocity().x(), top, 0.03 * top) << command;
    }
  }
}

TEST(TopSpeed, WithoutGravityItIsTheMoons) {
  TestRun run(Cart("gravity: 0", "start: {drop: 5}"));
  EXPECT_NEAR(run.Command("wheel_speed: 1e3").Run(0.5).wheel(0).spin() * kCartRadius,
              DefaultRimSpeed(kMoon, kCartRadius), 1e-3);
}

TEST(TopSpeed, WheelsOfDifferentSizesShareOneRimSpeed) {
  TestRun run(Cart("", "wheels: [{name: rl, radius: 0.12}, {name: rr, radius: 0.12}]"));
  run.Command("speed: 1e3").Run(3);
  EXPECT_NEAR(run.wheel(0).spin() * 0.1, DefaultRimSpeed(kG, 0.12), 1e-3);
  EXPECT_NEAR(run.wheel(2).spin() * 0.12, DefaultRimSpeed(kG, 0.12), 1e-3);
}

TEST(TopSpeed, AGivenSpeedOrCurveReplacesTheDefault) {
  for (const char* wheel : {"max_speed: 60", "max_speed: none, torque_curve: [[0, 1], [60, 1]]",
                            "max_speed: 60, torque_curve: [[0, 1], [90, 1]]",
                            "max_speed: 90, torque_curve: [[0, 1], [60, 1]]"}) {
    TestRun run(Cart("", Substitute("every_wheel: {$0}", wheel)));
    EXPECT_NEAR(run.Command("wheel_speed: 1e3").Run(3).wheel(0).spin(), 60, 1e-3) << wheel;
  }
}

TEST(TopSpeed, AScenarioThatAsksForMoreGetsOneWarning) {
  TestRun fast(Cart("", "commands: [{speed: 1}, {time: 1, speed: -4}, {time: 2, speed: 5}]"));
  EXPECT_THAT(fast.simulation().warnings(),
              testing::ElementsAre(testing::AllOf(testing::StartsWith("rovers[0].commands[1] "),
                                                  testing::HasSubstr("\"fl\""),
                                                  testing::HasSubstr("max_speed"))));
  TestRun within(Cart("", "commands: [{speed: 2.9}, {time: 1, torque: 99}]"));
  EXPECT_THAT(within.simulation().warnings(), ::testing::IsEmpty());
}

// How far a rover on the plane z = 0 lifts and tilts.
struct Flight {
  void Observe(TestRun& run) {
    double lowest = kInfinity;
    for (int w = 0; w < run.rover().wheels_size(); ++w) {
      const double radius = run.simulation().scenario().rovers(0).wheels(w).radius();
      lowest = std::min(lowest, run.wheel(w).hub().position().z() / radius - 1);
    }
    clearance = std::max(clearance, lowest);
    tilt = std::max(tilt, std::acos(std::min(1.0, (run.Orientation() * Vec3::UnitZ()).z())));
  }

  double clearance = 0;  // Radii; the greatest height of its lowest wheel.
  double tilt = 0;       // rad; the greatest.
};

// Each is followed by its reverse, and then by the brake.
constexpr std::array kExtremeCommands = {
    "throttle: $0",          "torque: $0e6",   "wheel_speed: $0e3",        "speed: $0e3",
    "throttle: 1 steer: $0", "yaw_rate: $0e3", "speed: 1e3 yaw_rate: $0e3"};

void ExpectStaysOnTheGround(const std::string& rover, double gravity, const char* soil,
                            const char* command) {
  const std::string yaml =
      Substitute("{gravity: $0, soil: {$1: {}}, rovers: [{$2}]}", gravity, soil, rover);
  SCOPED_TRACE(yaml + " " + command);
  TestRun run(yaml);
  run.Command("brake: 1").Run(1);
  Flight flight;
  const double seconds = 1.5 * std::sqrt(kG / gravity);
  for (const std::string& next :
       {Substitute(command, 1), Substitute(command, -1), std::string("brake: 1")}) {
    run.Command(next).Run(seconds, [&] { flight.Observe(run); });
  }
  // On soil, a wheel rides on its grousers' tips at most.
  EXPECT_LT(flight.clearance, soil[0] == 'r' ? 0.02 : 0.12);
  // The largest is 27°, at 2 kHz: `tracked` digs in as it reverses a turn on lunar sand.
  EXPECT_LT(flight.tilt, Radians(27));
}

TEST(NoLaunch, EachPresetStaysOnLevelGroundUnderAnyCommand) {
  size_t cases = 0;
  for (const std::string preset : {"cart", "curiosity", "viper", "leo", "tracked", "prototype"}) {
    for (const double gravity : kGravities) {
      for (const char* command : kExtremeCommands) {
        // Soil takes longer, so it gets every fourth case.
        ExpectStaysOnTheGround("preset: " + preset, gravity, "rigid", command);
        if (cases++ % 4 == 0)
          ExpectStaysOnTheGround("preset: " + preset, gravity, "bekker", command);
      }
    }
  }
}

// It is a car with 30 kW, which can roll over under less gravity than it was made for.
TEST(NoLaunch, TheBuggyStaysOnLevelGroundOnEarth) {
  for (const char* command : kExtremeCommands) {
    ExpectStaysOnTheGround("preset: buggy", kG, "rigid", command);
  }
}

TEST(NoLaunch, RandomRoversWithDefaultMotorsStayOnLevelGround) {
  std::mt19937 engine(1);
  const auto between = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(engine()) / 0x1p32;
  };
  for (size_t i = 0; i < 84; ++i) {
    const double radius = 0.005 * std::pow(200, between(0, 1));
    const double mass = between(4e3, 2e4) * std::pow(radius, 3);
    const double x = radius * between(2.5, 4);
    const double y = radius * between(2.5, 3);
    const char* steering = between(0, 1) < 0.5 ? "{}" : "none";
    const std::string suspension =
        between(0, 1) < 0.5 ? Substitute("{frequency: $0}", 1 / std::sqrt(radius)) : "none";
    const std::string rover = Substitute(
        "chassis: {mass: $0}, every_wheel: {radius: $1, width: $2, mass: $3, suspension: $4}, "
        "wheels: [{position: [$5, $6, -$1], steering: $7}, {position: [$5, -$6, -$1], steering: "
        "$7}, {position: [-$5, $6, -$1]}, {position: [-$5, -$6, -$1]}]",
        mass, radius, 0.7 * radius, mass * between(0, 0.08), suspension, x, y, steering);
    ExpectStaysOnTheGround(rover, kGravities[i % 3], i % 4 == 0 ? "bekker" : "rigid",
                           kExtremeCommands[i % 7]);
  }
}

// The cart on a subframe that one servo moves.
std::string JackedCart(double gravity, const std::string& link) {
  return Cart(Substitute("gravity: $0", gravity),
              Substitute("links: [{name: jack, mass: 1, $0}], every_wheel: {parent: jack, "
                         "suspension: none}",
                         link));
}

TEST(NoLaunch, AServoOfAnySpeedDoesNotMakeARoverHop) {
  for (const double gravity : kGravities) {
    for (const char* servo : {"{}", "{max_speed: 1000, max_effort: 1e6}"}) {
      TestRun run(JackedCart(gravity, Substitute("joint: prismatic, servo: $0", servo)));
      run.Run(0.2);
      for (const auto& [position, seconds] : {std::pair{-1.0, 0.4}, {0.0, 3.0}, {-0.5, 3.0}}) {
        run.Command(Substitute("brake: 1 joints {name: 'jack' position: $0}", position));
        run.Run(seconds, [&] { ASSERT_GT(run.TotalLoad(), 0.49 * 13 * gravity) << servo; });
      }
      EXPECT_NEAR(run.rover().joints(0).position(), -0.5, 1e-6);
    }
  }
}

TEST(NoLaunch, AHeavyArmOnAFastServoDoesNotThrowItsRover) {
  for (const double gravity : kGravities) {
    TestRun run(Cart(Substitute("gravity: $0", gravity),
                     "links: [{name: arm, position: [0, 0, 0.1], center_of_mass: [0, 0, 0.25], "
                     "mass: 4, servo: {max_speed: 1000, max_effort: 1e6}}]"));
    Flight flight;
    for (const double position : {0.0, 1.5, -1.5, 0.0}) {
      run.Command(Substitute("brake: 1 joints {name: 'arm' position: $0}", position));
      run.Run(2, [&] { flight.Observe(run); });
    }
    EXPECT_LT(flight.clearance, 0.01) << gravity;
    EXPECT_LT(flight.tilt, Radians(20)) << gravity;
  }
}

TEST(Servo, ItKeepsAGivenAccelerationAndDoesNotOvershoot) {
  TestRun run(JackedCart(kG, "joint: prismatic, servo: {max_speed: 9, max_acceleration: 0.4}"));
  run.Command("joints {name: 'jack' position: -0.5}").Run(1);
  EXPECT_NEAR(run.rover().joints(0).position(), -0.4 / 2, 0.005);
  run.Run(3, [&] { ASSERT_GT(run.rover().joints(0).position(), -0.5 - 1e-6); });
  EXPECT_NEAR(run.rover().joints(0).position(), -0.5, 1e-6);
}

TEST(Servo, WithAHighAccelerationItMakesARoverHop) {
  TestRun run(JackedCart(kMoon, "joint: prismatic, servo: {max_acceleration: 1000}"));
  Flight flight;
  run.Run(0.2).Command("joints {name: 'jack' position: -0.5}").Run(2, [&] { flight.Observe(run); });
  // The chassis's momentum at 1 m/s lifts the subframe too.
  EXPECT_NEAR(flight.clearance * kCartRadius, Square(12.0 / 13) / (2 * kMoon), 0.03);
}

}  // namespace
}  // namespace rodasolo::test
