#include "sensors/sensors.h"

#include <gtest/gtest.h>

#include <vector>

#include "sensors/height_scan.h"

namespace rodasolo {
namespace {

TEST(Imu, ItReadsNothingInFreeFallAndAveragesOverSubsteps) {
  const Motion falling{.linear_velocity = {0, 0, -0.03 * kEarthGravity}};
  Imu imu;
  imu.Update({}, falling, kEarthGravity, 0.03, 0.03);
  EXPECT_LT(imu.Acceleration(falling, kEarthGravity).norm(), 1e-12);
  imu.Update(falling, falling, kEarthGravity, 0.01, 0.04);
  EXPECT_NEAR(imu.Acceleration(falling, kEarthGravity).z(), kEarthGravity / 4, 1e-12);
}

TEST(Odometry, AConstantTwistTracesACircle) {
  Odometry odometry;
  for (int step = 0; step < 1000; ++step) odometry.Update({{2, 0}, 1}, kPi / 1000);
  EXPECT_LT((odometry.position - Vec2(0, 4)).norm(), 1e-5);
  EXPECT_NEAR(odometry.distance, 2 * kPi, 1e-9);
}

TEST(HeightScan, ItsColumnsRunAlongTheHeading) {
  const Terrain slope(GroundPlane{.normal = Vec3(0, -0.5, 1).normalized()});  // z = y / 2.
  const Motion chassis{.position = {0, 0, 1}, .orientation = RotationAbout(Vec3::UnitZ(), kPi / 2)};
  std::vector<float> heights;
  ScanHeights({3, 1, 0.4}, chassis, {slope}, [&](float height) { heights.push_back(height); });
  ASSERT_EQ(heights.size(), 3);
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(heights[i], 0.2 * (i - 1) - 1, 1e-6);
}

}  // namespace
}  // namespace rodasolo
