#include "io/scenario/presets.h"

#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "sim/presets/drive.h"
#include "support/files.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

std::vector<std::string> PresetsAndAUrdf() {
  std::vector<std::string> names = RoverPresetNames();
  std::erase(names, "lander");  // It has no wheels.
  names.emplace_back("leo_urdf");
  return names;
}

class EveryRover : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    base_ = "preset: " + GetParam();
    if (GetParam() != "leo_urdf") return;
    SKIP_WITHOUT_DATA("urdf/leo.urdf");
    base_ = "urdf: '" + DataPath("urdf/leo.urdf").string() + "'";
  }

  // Parked for two seconds, and then under the command.
  Drive Commanded(const std::string& command, const std::string& world = "") const {
    return Drive::FromText(absl::StrCat(world, "\nrovers: [{", base_,
                                        ", commands: [{brake: 1}, {time: 2, ", command, "}]}]"));
  }

 private:
  std::string base_;
};

INSTANTIATE_TEST_SUITE_P(Presets, EveryRover, ::testing::ValuesIn(PresetsAndAUrdf()),
                         [](const auto& info) { return info.param; });

TEST_P(EveryRover, RestsLevelWithItsWeightOnItsWheels) {
  Drive drive = Commanded("brake: 1");
  const v1::RoverState rover = drive.Until(6).rovers(0);
  const double weight = TotalMass(drive.scenario().rovers(0)) * kEarthGravity;
  double load = 0;
  for (const v1::WheelReport& wheel : rover.wheels()) load += wheel.load();
  EXPECT_NEAR(load, weight, 2e-4 * weight);
  EXPECT_LT(TiltOf(rover), Radians(0.1));
  EXPECT_LT(FromProto(rover.chassis().linear_velocity()).norm(), 1e-4);
  EXPECT_EQ(rover.solver_misses(), 0);
}

TEST_P(EveryRover, DrivesStraightAtTheCommandedSpeed) {
  const v1::RoverState rover = Commanded("speed: 0.3").Until(6).rovers(0);
  EXPECT_NEAR(rover.chassis().linear_velocity().x(), 0.3, 0.003);
  EXPECT_NEAR(rover.chassis().orientation().z(), 0, 1e-3);
  EXPECT_EQ(rover.solver_misses(), 0);
}

TEST_P(EveryRover, TurnsEitherWayAtTheCommandedRate) {
  for (const double yaw_rate : {0.05, -0.05}) {
    const v1::RoverState rover =
        Commanded(absl::StrCat("speed: 0.3, yaw_rate: ", yaw_rate)).Until(7).rovers(0);
    EXPECT_NEAR(rover.chassis().angular_velocity().z() / yaw_rate, 1, 0.02);
    EXPECT_NEAR(FromProto(rover.chassis().linear_velocity()).norm(), 0.3, 0.01);
    EXPECT_EQ(rover.solver_misses(), 0);
  }
}

TEST_P(EveryRover, HoldsOnASlopeWithItsBrakesAndThenClimbsIt) {
  Drive drive = Commanded("brake: 1}, {time: 6, speed: 0.2", "terrain: {plane: {slope_deg: 15}}");
  EXPECT_LT(FromProto(drive.Until(6).rovers(0).chassis().linear_velocity()).norm(), 1e-3);
  const Vec3 uphill(std::cos(Radians(15)), 0, std::sin(Radians(15)));
  EXPECT_NEAR(FromProto(drive.Until(10).rovers(0).chassis().linear_velocity()).dot(uphill), 0.2,
              0.01);
}

TEST(Presets, CuriositysSixWheelsShareItsPublishedMassEqually) {
  const v1::RoverState rover = Drive::FromText("rovers: [{preset: curiosity}]").Until(2).rovers(0);
  for (const v1::WheelReport& wheel : rover.wheels()) {
    EXPECT_NEAR(wheel.load(), 899 * kEarthGravity / 6, 2) << wheel.name();
  }
}

TEST(Presets, CornerSteeredRoversTurnOnTheSpot) {
  for (const std::string name : {"curiosity", "viper"}) {
    Drive drive = Drive::FromText("rovers: [{preset: " + name + ", commands: [{yaw_rate: 0.2}]}]");
    const v1::RoverState rover = drive.Until(6).rovers(0);
    EXPECT_NEAR(rover.chassis().angular_velocity().z(), 0.2, 0.002) << name;
    EXPECT_LT(FromProto(rover.chassis().position()).head<2>().norm(), 0.15) << name;
  }
}

TEST(Presets, TheBuggysRearClutchMakesItUndersteer) {
  const auto share_of_turn = [](const std::string& keys) {
    Drive drive = Drive::FromText(
        "rovers: [{preset: buggy, commands: [{speed: 0.3, yaw_rate: 0.05}], " + keys + "}]");
    return drive.Until(5).rovers(0).chassis().angular_velocity().z() / 0.05;
  };
  const double open = share_of_turn("differentials: [{wheels: [fl, fr]}, {wheels: [rl, rr]}]");
  EXPECT_NEAR(open, 1, 0.005);
  EXPECT_LT(share_of_turn(""), open - 0.005);
}

TEST(Presets, ThePrototypeSagsAsItsRaysDid) {
  const v1::RoverState rover =
      Drive::FromText("gravity: 9.8\nrovers: [{preset: prototype}]").Until(8).rovers(0);
  EXPECT_NEAR(rover.chassis().position().z(), 0.5 * (1 - 3 * 9.8 / 80), 1e-4);
}

}  // namespace
}  // namespace rodasolo::test
