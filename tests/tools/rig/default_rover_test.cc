// Whole rovers on the default soil: holding, trenches, pits, walls and steering.
#include "soil/bekker/presets.h"
#include "tools/rig/rover_run.h"
#include "tools/rig/slope.h"

namespace rodasolo::test {
namespace {

std::string OnPreset(std::string_view preset) {
  return absl::StrCat("soil: {bekker: {preset: ", std::string(preset), "}}\n");
}

// A lunar rover of 35 kg on two rockers.
std::string LunarRover(const std::string& commands, double width = 0.12) {
  return absl::StrCat(R"(
gravity: moon
soil: {bekker: {preset: lunar}}
rovers:
  - chassis: {mass: 27, size: [0.7, 0.45, 0.2]}
    links:
      - {name: left, position: [0, 0.28, 0], mass: 1}
      - {name: right, position: [0, -0.28, 0], mass: 1}
    couplings: [{link: right, follows: left, ratio: -1}]
    wheels:
      - {name: fl, parent: left, position: [0.4, 0.35, -0.15]}
      - {name: fr, parent: right, position: [0.4, -0.35, -0.15]}
      - {name: rl, parent: left, position: [-0.4, 0.35, -0.15]}
      - {name: rr, parent: right, position: [-0.4, -0.35, -0.15]}
    every_wheel: {radius: 0.15, mass: 1.5, max_torque: 15, grousers: {count: 18, height: 0.015},
                  width: )",
                      width, "}\n    commands: [", commands, "]\n");
}

TEST(DefaultSoil, EveryBrakedRoverHoldsEightDegreesUnderTheFrictionAngleAndDoesNotCreep) {
  for (const BekkerPreset& soil : BekkerPresets()) {
    const double slope = soil.parameters.friction_angle_deg - 8;
    const Vec3 normal(-std::sin(Radians(slope)), 0, std::cos(Radians(slope)));
    for (const char* rover : {"cart", "leo", "viper", "curiosity", "tracked", "buggy"}) {
      for (const int heading : {0, 55, 90, 200}) {
        SCOPED_TRACE(absl::StrCat(rover, " on ", std::string(soil.name), " at ", heading));
        RoverRun run(absl::StrCat(OnPreset(soil.name), OnSlope(slope), "rovers: [{preset: ", rover,
                                  ", start: {heading_deg: ", heading,
                                  "}, commands: [{brake: 1}]}]"));
        const Vec3 start = run.PositionAt(0);
        const Vec3 settled = run.PositionAt(10);
        const double radius = run.simulation->scenario().rovers(0).wheels(0).radius();
        EXPECT_LT((settled - start).cross(normal).norm(), radius);
        EXPECT_LT((run.PositionAt(15) - settled).norm(), 1e-4);
      }
    }
  }
}

TEST(DefaultSoil, ALockedWheelHoldsOnFirmGroundInTheTextbookModelToo) {
  for (const char* heading : {"0", "90"}) {
    RoverRun run(absl::StrCat(
        "soil: {bekker: {preset: lete_sand, textbook: true}}\n", OnSlope(20),
        "rovers: [{preset: leo, commands: [{brake: 1}], start: {heading_deg: ", heading, "}}]"));
    const Vec3 settled = run.PositionAt(5);
    EXPECT_LT((run.PositionAt(10) - settled).norm(), 1e-4) << heading;
  }
}

TEST(DefaultSoil, ASmallRoverSlipsLittleOnLevelSandAndClimbsAGentleSlope) {
  const LoadedScenario leo = ScenarioOf(OnPreset("dry_sand") + "rovers: [{preset: leo}]");
  EXPECT_LT(Must(RunSlope(leo, {0}, MakeBuiltinSoil, "test")).slip, 0.1);
  EXPECT_LT(Must(RunSlope(leo, {5}, MakeBuiltinSoil, "test")).slip, 0.3);
}

TEST(DefaultSoil, AnUnevenRoverIsSteeredStraightUpTheSlope) {
  const LoadedScenario leo = ScenarioOf(OnPreset("dry_sand") + "rovers: [{preset: leo}]");
  const SlopeReading reading = Must(RunSlope(leo, {8.5}, MakeBuiltinSoil, "test"));
  EXPECT_EQ(reading.outcome, SlopeOutcome::kSteady);
  EXPECT_NEAR(reading.speed, 0.1 * (1 - reading.slip), 0.001);
}

TEST(DefaultSoil, TheSlipUphillFallsSmoothlyToRigidGroundsAsTheSoilFirms) {
  double last = 0.3;
  for (const double kphi : {5e8, 1e9, 2e9, 4e9, 8e9}) {
    const std::string soil = absl::StrCat("soil: {bekker: {kphi: ", kphi, "}}\n");
    const double slip = Must(RunSlope(ScenarioOf(soil + "rovers: [{preset: cart}]"), {24, 0.3},
                                      MakeBuiltinSoil, "test"))
                            .slip;
    EXPECT_LT(slip, last) << kphi;
    last = slip;
  }
  EXPECT_LT(last, 0.01);
}

TEST(DefaultSoil, WiderWheelsSlipLessUphill) {
  double last = 1;
  for (const double width : {0.06, 0.12, 0.24}) {
    const double slip =
        Must(RunSlope(ScenarioOf(LunarRover("", width)), {15}, MakeBuiltinSoil, "test")).slip;
    EXPECT_LT(slip, last) << width;
    last = slip;
  }
}

TEST(DefaultSoil, SoilThatFlowsDownASlopeAddsSlipUphillAndDriftAcross) {
  const auto lost = [](const char* keys, int heading) {
    RoverRun run(absl::StrCat(
        "soil: {bekker: {", keys, "}}\n", OnSlope(8),
        "rovers: [{preset: cart, commands: [{speed: 0.2}], start: {heading_deg: ", heading, "}}]"));
    return run.PositionAt(0).x() - run.PositionAt(5).x();
  };
  for (const int heading : {0, 90})
    EXPECT_GT(lost("", heading), lost("slope_flow: 0", heading) + 0.02);
}

TEST(DefaultSoil, ALockedWheelPloughsDeeperThanThoseThatRoll) {
  const v1::RoverState end = RoverRun("gravity: mars\n" + OnPreset("dry_sand") +
                                      "rovers: [{preset: curiosity, commands: [{speed: -0.04, "
                                      "wheels: [{name: fr, brake: 1}]}]}]")
                                 .Until(60);
  for (const v1::WheelReport& wheel : end.wheels()) {
    if (wheel.name() == "fr") continue;
    EXPECT_GT(end.wheels(1).sinkage(), wheel.sinkage()) << wheel.name();
  }
}

TEST(DefaultSoil, ARoverSlipsHardWhileItClimbsOutOfItsPits) {
  const std::string dig =
      "{time: 1, wheels: [{name: fl, wheel_speed: 3}, {name: fr, wheel_speed: 3},"
      " {name: rl, wheel_speed: -3}, {name: rr, wheel_speed: -3}]}, ";
  const std::string leave = "{time: 60, brake: 1}, {time: 61, speed: 0.1}";
  RoverRun level(LunarRover("{brake: 1}, " + leave));
  RoverRun sunk(LunarRover("{brake: 1}, " + dig + leave));
  EXPECT_GT(sunk.Until(61).wheels(0).sinkage(), 0.15 / 4);
  EXPECT_GT(sunk.Until(62).wheels(0).slip(), 0.5);
  EXPECT_LT(sunk.PositionAt(67).x(), 0.7 * level.PositionAt(67).x());
  EXPECT_LT(sunk.Until(90).wheels(0).slip(), 0.1);
}

TEST(DefaultSoil, AWeakServoCannotSteerALoadedWheelAndAStrongOneCan) {
  // Friction alone resists with tan 28° × 1470 N × 0.4 m / 4 = 78 N·m.
  const auto steered = [](int torque) {
    return RoverRun(absl::StrCat(
                        OnPreset("dry_sand"),
                        "rovers: [{preset: curiosity, wheels: [{name: fl, steering: {max_torque: ",
                        torque,
                        "}}], commands: [{brake: 1}, {time: 2, brake: 1, wheels: [{name: fl, "
                        "steer_angle: 0.7}]}]}]"))
        .Until(12)
        .wheels(0)
        .steer_angle();
  };
  EXPECT_LT(steered(2), 0.005);
  EXPECT_LT(steered(70), 0.3);
  EXPECT_NEAR(steered(300), 0.7, 0.01);
}

// The largest zigzag of the chassis's velocity from step to step, over a second. An angular
// velocity counts on an arm of one wheel radius.
double Chatter(RoverRun& run, double from) {
  const double radius = run.simulation->scenario().rovers(0).wheels(0).radius();
  std::vector<Eigen::Matrix<double, 6, 1>> speeds;
  for (int step = 0; step < 60; ++step) {
    const v1::RoverState state = run.Until(from + step / 60.0);
    speeds.emplace_back() << FromProto(state.chassis().linear_velocity()),
        radius * FromProto(state.chassis().angular_velocity());
  }
  double largest = 0;
  for (size_t i = 3; i < speeds.size(); ++i) {
    largest = std::max(
        largest, (speeds[i] - 3 * speeds[i - 1] + 3 * speeds[i - 2] - speeds[i - 3]).norm() / 8);
  }
  return largest;
}

TEST(DefaultSoil, AStuckRoverDoesNotShake) {
  for (const char* soil : {"snow", "dry_sand", "lunar", "clayey_soil"}) {
    for (const char* rover : {"cart", "cart, every_wheel: {suspension: none}", "leo", "viper"}) {
      for (const int slope : {0, 14, 18, 24}) {
        RoverRun run(absl::StrCat(OnPreset(soil), OnSlope(slope), "rovers: [{preset: ", rover,
                                  ", commands: [{brake: 1}, {time: 1, speed: 0.3}]}]"));
        EXPECT_LT(Chatter(run, 20), 0.003 * 0.3) << rover << " on " << slope << "° of " << soil;
      }
    }
  }
}

TEST(DefaultSoil, ATinyRoverDrivesAndStopsWithoutShaking) {
  for (const char* soil : {"dry_sand", "lunar", "lete_sand", "cmu_sand", "heavy_clay"}) {
    for (const double r : {0.005, 0.015}) {
      std::string wheels;
      for (const double x : {2 * r, -2 * r}) {
        for (const double y : {2 * r, -2 * r}) {
          absl::StrAppend(&wheels, "{position: [", x, ", ", y, ", ", -r, "]},");
        }
      }
      const double mass = 12 * std::pow(r / 0.1, 3);
      RoverRun run(absl::StrCat(OnPreset(soil), "rovers: [{chassis: {mass: ", mass, ", size: [",
                                5 * r, ", ", 3 * r, ", ", r, "]}, every_wheel: {radius: ", r,
                                ", width: ", 0.8 * r, ", mass: ", mass / 20, "}, wheels: [", wheels,
                                "], commands: [{brake: 1}, {time: 1, speed: ", 2 * r,
                                "}, {time: 6, brake: 1}]}]"));
      EXPECT_LT(Chatter(run, 4), 0.01 * 2 * r) << soil << " " << r;
      EXPECT_LT(Chatter(run, 8), 1e-4 * 2 * r) << soil << " " << r;
      EXPECT_GT(run.PositionAt(9).x(), 0.7 * 10 * r) << soil << " " << r;
    }
  }
}

}  // namespace
}  // namespace rodasolo::test
