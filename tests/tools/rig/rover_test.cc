// Whole rovers on soft soil.
#include "absl/strings/str_cat.h"
#include "soil/bekker/presets.h"
#include "tools/rig/rover_run.h"
#include "tools/rig/slope.h"
#include "tools/rig/soil_bin.h"

namespace rodasolo::test {
namespace {

const std::string kSand = "soil: {bekker: {preset: dry_sand}}\n";
const std::string kTextbookSand = "soil: {bekker: {preset: dry_sand, textbook: true}}\n";
const std::string kLinear =
    "soil: {bekker: {textbook: true, n: 1, kc: 0, kphi: 1e6, cohesion: 0, friction_angle_deg: 0,"
    " peak_stress_c1: 0, peak_stress_c2: 0}}\n";

std::string PresetCart(const std::string& keys) {
  return "rovers: [{preset: cart, " + keys + "}]\n";
}

// It has no suspension, and the rig's usual wheel. Its rear track may be wider.
std::string RigidRover(const std::string& keys, double rear = 0.5, double mass = 100) {
  return absl::StrCat(
      "rovers: [{chassis: {mass: ", mass, ", size: [1.2, 0.8, 0.2]}, ", keys,
      ", every_wheel: {radius: 0.25, width: 0.2, mass: 0, spin_inertia: 0.05, max_torque: 500},"
      " wheels: [{position: [0.6, 0.5, -0.25]}, {position: [0.6, -0.5, -0.25]},"
      " {position: [-0.6, ",
      rear, ", -0.25]}, {position: [-0.6, ", -rear, ", -0.25]}]}]\n");
}

TEST(SoftSoil, BothArcsBearUnderAWheelThatIsEasedDown) {
  for (const char* rate : {"rate: 20\n", "rate: 60\n", "rate: 1000\n"}) {
    RoverRun run(rate + kLinear + PresetCart("every_wheel: {suspension: {damping: 200}}"));
    EXPECT_NEAR(run.Until(4).wheels(0).sinkage(), 0.0073, 0.02 * 0.0073);
  }
}

TEST(SoftSoil, ARearWheelMeetsLessResistanceInTheRutAndAStoppedWheelKeepsItsDepth) {
  // With no shear, only its momentum carries it.
  RoverRun run(kLinear + PresetCart("start: {velocity: [3, 0, 0]}"));
  const v1::RoverState rolling = run.Until(1.2);
  const v1::WheelReport& front = rolling.wheels(0);
  const v1::WheelReport& rear = rolling.wheels(2);
  EXPECT_NEAR(front.sinkage(), 0.01164 * std::pow(front.load() / 29.43, 2.0 / 3), 0.03 * 0.01164);
  EXPECT_NEAR(front.applied().force().x(), -4e4 * Square(front.sinkage()), 0.03 * 5.42);
  // Each does the work of pressing the soil from where it finds it.
  EXPECT_NEAR(rear.applied().force().x() + front.applied().force().x(),
              -4e4 * Square(rear.sinkage()), 0.05 * 5.42);
  EXPECT_GT(rear.applied().force().x(), front.applied().force().x());

  const v1::RoverState stopped = run.Until(6);
  EXPECT_NEAR(stopped.chassis().linear_velocity().x(), 0, 1e-6);
  EXPECT_NEAR(stopped.wheels(0).sinkage(), front.sinkage(), 0.03 * front.sinkage());
}

TEST(SoftSoil, ARutDeepensByLessWithEachPassAndThenNoMore) {
  std::string commands;
  for (int pass = 0; pass < 30; ++pass) {
    absl::StrAppend(&commands, "{time: ", 8 * pass, ", speed: ", pass % 2 == 0 ? 0.5 : -0.5, "},");
  }
  RoverRun run(kSand + RigidRover("commands: [" + commands + "]", 0.5, 60));
  std::vector<double> depths;
  for (int pass = 0; pass < 30; pass += 2)
    depths.push_back(run.Until(8 * pass + 5).wheels(2).sinkage());
  EXPECT_GT(depths[1], 1.05 * depths[0]);
  EXPECT_LT(depths[2] - depths[1], depths[1] - depths[0]);
  EXPECT_NEAR(depths.back(), depths[9], 0.01 * depths[9]);
  EXPECT_LT(depths.back(), 2 * depths[0]);
}

TEST(SoftSoil, ABrakedRoverHoldsFifteenDegreesForTenMinutesAtAnyHeading) {
  for (const char* heading : {"0", "45", "90"}) {
    const std::string keys =
        absl::StrCat("start: {heading_deg: ", heading, "}, commands: [{brake: 1}]");
    for (const std::string& rover : {PresetCart(keys), RigidRover(keys)}) {
      RoverRun run(absl::StrCat(kSand, OnSlope(15), rover));
      const Vec3 settled = run.PositionAt(2);
      EXPECT_LT((run.PositionAt(602) - settled).norm(), 1e-4) << rover;
    }
  }
}

TEST(SoftSoil, ABrakedRoverLetsGoPastTheSoilsStrength) {
  EXPECT_LT(RoverRun(kSand + OnSlope(45) + PresetCart("commands: [{brake: 1}]")).PositionAt(2).x(),
            -1);
}

TEST(SoftSoil, ADroppedRoverComesToRestOnEveryPresetAndRate) {
  for (const BekkerPreset& preset : BekkerPresets()) {
    for (const int rate : {20, 60, 500}) {
      for (const std::string& rover :
           {PresetCart("start: {drop: 0.1}"), RigidRover("start: {drop: 0.1}")}) {
        RoverRun run(absl::StrCat(
            "rate: ", rate, "\nsoil: {bekker: {preset: ", std::string(preset.name), "}}\n", rover));
        const Vec3 settled = run.PositionAt(4);
        EXPECT_LT((run.PositionAt(5) - settled).norm(), 1e-5)
            << preset.name << " " << rate << rover;
        EXPECT_TRUE(run.Until(5).wheels(0).in_contact());
      }
    }
  }
}

TEST(SoftSoil, ARoverThatSpinsItsWheelsDigsInAndStaysStuck) {
  RoverRun run(kSand + OnSlope(12) + PresetCart("commands: [{wheel_speed: 10}]"));
  EXPECT_LT(run.Until(0.3).wheels(0).sinkage(), 0.02);
  EXPECT_GT(run.Until(20).wheels(0).sinkage(), 0.04);
  const Vec3 stuck = run.PositionAt(20);
  EXPECT_LT((run.PositionAt(25) - stuck).head<2>().norm(), 0.02);
}

TEST(SoftSoil, TheDistanceAt60HertzIsThatAt2Kilohertz) {
  for (const std::string& rover :
       {PresetCart("commands: [{wheel_speed: 0.4}]"), PresetCart("commands: [{wheel_speed: 40}]"),
        PresetCart("commands: [{torque: 1}]"), RigidRover("commands: [{wheel_speed: 2}]"),
        RigidRover("commands: [{torque: 16}]"), RigidRover("commands: [{torque: 18}]"),
        RigidRover("commands: [{torque: 24}]")}) {
    const double fine = RoverRun(absl::StrCat("rate: 2000\n", kSand, rover)).Until(10).distance();
    EXPECT_NEAR(RoverRun(kSand + rover).Until(10).distance() / fine, 1, 0.02) << rover;
  }
  // Here the front wheels are on the flat top of their curve, and spin up sooner at a finer step.
  const std::string spins = kSand + RigidRover("commands: [{torque: 20}]");
  EXPECT_NEAR(
      RoverRun(spins).Until(10).distance() / RoverRun("rate: 2000\n" + spins).Until(10).distance(),
      1, 0.04);
}

TEST(SoftSoil, ARoverOnRoughGroundNeedsNoGuard) {
  RoverRun run("soil: {bekker: {preset: lunar}}\nterrain: {generated: {seed: 2, craters: 0}}\n" +
               RigidRover("commands: [{speed: 0.5, yaw_rate: 0.1}]"));
  const v1::RoverState end = run.Until(30);
  EXPECT_GT(end.distance(), 10);
  for (const v1::WheelReport& wheel : end.wheels()) EXPECT_LT(wheel.guarded_steps(), 18);
}

TEST(Slope, ARoversSlipIsWhereTheRigsPullMeetsItsWeight) {
  const v1::Rig rig = Must(LoadRig(kTextbookSand + "speed: 0.5")).rig;
  for (const double rear : {0.5, 0.9}) {
    for (const double slope : {0.0, 3.0, 6.0}) {
      const SlopeReading reading =
          Must(RunSlope(ScenarioOf(kTextbookSand + RigidRover("name: a", rear)), {slope, 0.5},
                        MakeBuiltinSoil, "test"));
      const double load = 25 * 9.81 * std::cos(Radians(slope));
      const double pull = 25 * 9.81 * std::sin(Radians(slope));
      const double within = rear == 0.5 ? 0.03 : 0.005;  // In the front wheels' ruts, or not.
      EXPECT_EQ(reading.outcome, SlopeOutcome::kSteady);
      EXPECT_NEAR(reading.drawbar, pull, 0.1);
      EXPECT_LT(RunInBin(rig, {reading.slip - within, 0, load}).drawbar, pull);
      EXPECT_GT(RunInBin(rig, {reading.slip + within, 0, load}).drawbar, pull);
    }
  }
  EXPECT_EQ(
      Must(RunSlope(ScenarioOf(kSand + RigidRover("name: a")), {30, 0.5}, MakeBuiltinSoil, "test"))
          .outcome,
      SlopeOutcome::kStuck);
}

// Degrees; where the rig's wheel at this slip pulls its share of a four-wheeled rover's weight.
double SlopeFromRig(const v1::Rig& rig, double mass, double slip) {
  double slope = 0.2;
  for (int iteration = 0; iteration < 3; ++iteration) {
    const double load = mass / 4 * 9.81 * std::cos(slope);
    slope = std::atan(RunInBin(rig, {slip, 0, load}).drawbar / load);
  }
  return slope / Radians(1);
}

TEST(Slope, ARoverInItsOwnRutsAgreesWithTheRigOnAnySoilUpToHighSlip) {
  for (const char* preset : {"dry_sand", "lete_sand", "grc1", "lunar", "sandy_loam"}) {
    const std::string soil =
        absl::StrCat("soil: {bekker: {preset: ", preset, ", textbook: true}}\n");
    const v1::Rig rig = Must(LoadRig(soil + "speed: 1")).rig;
    for (const double mass : {40, 100, 400}) {
      const LoadedScenario scene = ScenarioOf(soil + RigidRover("name: a", 0.5, mass));
      for (const double slip : {0.2, 0.45, 0.7}) {
        const auto slip_on = [&](double slope) {
          return Must(RunSlope(scene, {slope, 0.5}, MakeBuiltinSoil, "test")).slip;
        };
        const double slope = SlopeFromRig(rig, mass, slip);
        if (SlopeFromRig(rig, mass, slip + 0.1) > slope + 1) {
          EXPECT_NEAR(slip_on(slope), slip, 0.03) << preset << " " << mass;
        } else {
          // The curve is so flat that the load which a slope moves to the rear wheels counts.
          EXPECT_LT(slip_on(slope - 1), slip) << preset << " " << mass;
          EXPECT_GT(slip_on(slope), slip - 0.03) << preset << " " << mass;
        }
      }
    }
  }
}

}  // namespace
}  // namespace rodasolo::test
