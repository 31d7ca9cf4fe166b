#include <gtest/gtest.h>

#include "sim/presets/drive.h"
#include "support/files.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

Drive Example(const std::string& name) {
  return Drive(Must(LoadScenarioFile(SourcePath("examples/scenarios") / name, kNoLimits)));
}

TEST(Examples, EachRunsToItsEnd) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(SourcePath("examples/scenarios"))) {
    if (entry.path().extension() != ".yaml") continue;
    SCOPED_TRACE(entry.path());
    EXPECT_GT(Example(entry.path().filename()).ToTheEnd().step(), 0);
    ++count;
  }
  EXPECT_GE(count, 6);
}

TEST(Examples, CuriosityEndsLevelOnTopOfTheStep) {
  Drive drive = Example("step.yaml");
  const double height = drive.Until(1).rovers(0).chassis().position().z();
  const v1::RoverState rover = drive.ToTheEnd().rovers(0);
  EXPECT_NEAR(rover.chassis().position().z() - height, 0.25, 0.002);
  EXPECT_LT(TiltOf(rover), Radians(0.1));
}

TEST(Examples, ViperClimbsTheSlopeWithSomeSlip) {
  const v1::RoverState rover = Example("slope.yaml").ToTheEnd().rovers(0);
  EXPECT_GT(rover.chassis().position().x(), 1);
  EXPECT_GT(rover.wheels(0).slip(), 0.01);
}

TEST(Examples, OnlyTheLoadedBuggyTips) {
  Drive drive = Example("tipping.yaml");
  std::array<double, 2> max_tilt = {};
  for (int tenth = 0; tenth < 60; ++tenth) {
    const v1::SimulationState state = drive.Until(tenth / 10.0);
    for (const int i : {0, 1}) max_tilt[i] = std::max(max_tilt[i], TiltOf(state.rovers(i)));
  }
  EXPECT_LT(max_tilt[0], Radians(50));
  EXPECT_GT(max_tilt[1], Radians(100));
}

}  // namespace
}  // namespace rodasolo::test
