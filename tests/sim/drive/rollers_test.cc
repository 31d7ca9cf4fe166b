// Omni and mecanum wheels.
#include <gtest/gtest.h>

#include <cmath>

#include "sim/drive/layouts.h"

namespace rodasolo::test {
namespace {

TEST(Rollers, AHolonomicRoverFollowsAnyTwistWithoutSlip) {
  std::mt19937 random(7);
  const auto sample = [&] { return std::log(LogUniform(random, 0.6, 1 / 0.6)); };
  for (const char* rover : {kMecanumCart, kThreeOmniWheels}) {
    TestRun run(WithRover(rover));
    for (int i = 0; i < 8; ++i) {
      const Vec3 twist{sample(), sample(), i == 0 ? 0 : sample()};
      SCOPED_TRACE(absl::StrCat(rover, " case ", i));
      run.Command(absl::Substitute("speed: $0 side_speed: $1 yaw_rate: $2", twist.x(), twist.y(),
                                   twist.z()))
          .Run(2);
      EXPECT_LT((OwnVelocity(run).head<2>() - twist.head<2>()).norm(), 0.008);
      EXPECT_NEAR(run.Spin().z(), twist.z(), 0.005);
    }
    EXPECT_EQ(run.rover().solver_misses(), 0);
  }
}

TEST(Rollers, AMecanumRoverStrafesWithItsDiagonalsOpposed) {
  TestRun run(WithRover(kMecanumCart));
  run.Command("side_speed: 0.3").Run(10);
  for (int w = 0; w < 4; ++w) {
    EXPECT_NEAR(run.wheel(w).spin() * kCartRadius, w == 0 || w == 3 ? -0.3 : 0.3, 1e-4);
    EXPECT_NEAR(run.wheel(w).slip(), 0, 0.01);
  }
  EXPECT_NEAR(run.Position().y(), 3, 0.04);
  EXPECT_NEAR(run.rover().odometry().y(), run.Position().y(), 0.04);
  EXPECT_NEAR(run.Position().x(), 0, 0.01);
  EXPECT_EQ(run.Count(v1::EVENT_KIND_STUCK), 0);
}

// Only the part of the friction along the rollers' axes pulls, so the limit is μ·cos 45°.
TEST(Rollers, MecanumWheelsHaveTheGripOfTheirRollersAxes) {
  TestRun run(Cart("", "drive: mecanum, every_wheel: {rollers: {resistance: 0.0001}}"));
  run.Run(1).Command("speed: 2.5").Run(0.1);
  const double before = run.Velocity().x();
  EXPECT_NEAR((run.Run(0.3).Velocity().x() - before) / 0.3, kMu * kG / std::sqrt(2), 0.1);
}

TEST(Rollers, BrakedOmniWheelsRollSidewaysAgainstOnlyTheirRollersResistance) {
  TestRun run(Cart("", "every_wheel: {rollers: {resistance: 0.05}}, start: {velocity: [0, 1, 0]}"));
  run.Command("brake: 1").Run(4);
  EXPECT_NEAR(run.Position().y(), 1 / (2 * 0.05 * kG), 0.03);
}

TEST(Rollers, SoftSoilIsSaidToLockThem) {
  TestRun run(WithRover(kMecanumCart, "soil: {bekker: {}}"));
  EXPECT_THAT(run.simulation().warnings(),
              testing::Contains(testing::HasSubstr("turn only on rigid ground")));
}

}  // namespace
}  // namespace rodasolo::test
