#include "boundary/wheel_geometry.h"

#include <gtest/gtest.h>

#include <cmath>

namespace rodasolo {
namespace {

TEST(FrameOf, IsRightHandedAndOrthonormalEvenForAWheelThatLiesFlat) {
  const Vec3 normal = Vec3(1, -2, 6).normalized();
  for (const Vec3& axle : {Vec3(0, 1, 0), Vec3(0.6, 0, 0.8), normal}) {
    const ContactFrame frame = FrameOf(axle, normal);
    Mat3 axes;
    axes << frame.heading, frame.side, frame.normal;
    EXPECT_TRUE(axes.isUnitary(1e-12));
    EXPECT_NEAR(axes.determinant(), 1, 1e-12);
    EXPECT_NEAR(frame.heading.dot(axle), 0, 1e-12);
  }
}

TEST(HubToRim, IsZeroForAWheelThatLiesFlat) {
  EXPECT_TRUE(HubToRim(Vec3::UnitZ(), Vec3::UnitZ(), 0.25).isZero(0));
}

TEST(GroundOfPlane, ACamberedWheelsGapIsItsHeightLessRCosCamber) {
  for (const double camber : {0.0, 0.3, -1.0}) {
    WheelState wheel;
    wheel.radius = 0.25;
    wheel.position = {3, 0, 1.2};
    wheel.orientation = Eigen::AngleAxisd(camber, Vec3::UnitX());
    const Ground ground = GroundOfPlane(wheel, {7, 7, 1}, Vec3::UnitZ());
    EXPECT_NEAR(ground.gap, 0.2 - 0.25 * std::cos(camber), 1e-12);
    EXPECT_TRUE(ground.point.isApprox(Vec3(3, 0.25 * std::sin(camber), 1)));
  }
}

TEST(SpeedsOf, AreRelativeToTheGroundAndUseTheGrousersTips) {
  WheelState wheel;
  wheel.radius = 0.25;
  wheel.grousers = {.count = 12, .height = 0.05};
  wheel.linear_velocity = {1, 0.5, -3};
  wheel.angular_velocity = {7, 4, 9};
  const WheelSpeeds speeds = SpeedsOf(wheel, FrameOf(wheel.Axle(), Vec3::UnitZ()), {0.25, 0.1, 0});
  EXPECT_DOUBLE_EQ(speeds.hub, 0.75);
  EXPECT_DOUBLE_EQ(speeds.side, 0.4);
  EXPECT_DOUBLE_EQ(speeds.rim, 4 * 0.3);
}

TEST(Slip, IsTheSpeedDifferenceOverTheFasterSpeed) {
  EXPECT_EQ(Slip({.hub = 1, .rim = 1}), 0);
  EXPECT_EQ(Slip({.hub = 3, .rim = 4}), 0.25);
  EXPECT_EQ(Slip({.hub = 4, .rim = 3}), -0.25);
  EXPECT_EQ(Slip({.hub = 0, .rim = 1}), 1);
  EXPECT_EQ(Slip({.hub = 1, .rim = 0}), -1);
  EXPECT_EQ(Slip({.hub = -1, .rim = 1}), 2);
  EXPECT_EQ(Slip({.hub = 0, .rim = 1e-9}), 0);
}

}  // namespace
}  // namespace rodasolo
