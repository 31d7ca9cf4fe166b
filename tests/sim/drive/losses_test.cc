// Friction in axles and joints, and rolling resistance on rigid ground.
#include <gtest/gtest.h>

#include <cmath>

#include "sim/drive/layouts.h"

namespace rodasolo::test {
namespace {

constexpr double kRollingMass = kCartMass + 4 * 0.001 / (kCartRadius * kCartRadius);  // kg.

double CoastingDistance(const std::string& wheel_keys) {
  TestRun run(Cart("rate: 240", "every_wheel: {" + wheel_keys + "}"));
  const double start = run.Command("speed: 1").Run(2).Position().x();
  run.Command("").Run(5);
  EXPECT_NEAR(run.Velocity().x(), 0, 1e-5);
  return run.Position().x() - start;
}

// m·dv/dt = -b·v - f  stops from 1 m/s within  m/b·(1 - f/b·ln(1 + b/f)).
TEST(Losses, AxleFrictionAndDampingStopACoastingRover) {
  const double viscous = 4 * 0.05 / Square(kCartRadius);
  const double dry = 4 * 0.02 / kCartRadius;
  EXPECT_NEAR(CoastingDistance("axle_damping: 0.05, axle_friction: 0.02"),
              kRollingMass / viscous * (1 - dry / viscous * std::log(1 + viscous / dry)), 0.005);
}

TEST(Losses, RollingResistanceIsItsShareOfTheWeight) {
  EXPECT_NEAR(CoastingDistance("rolling_resistance: 0.03"),
              kRollingMass / (2 * 0.03 * kCartMass * kG), 0.015);
}

TEST(Losses, RollingResistanceHoldsOnSlopesBelowItsOwnAngle) {
  const auto speed_on = [](double gradient) {
    TestRun run(
        Cart(absl::StrCat("terrain: {plane: {slope_deg: ", Degrees(std::atan(gradient)), "}}"),
             "every_wheel: {rolling_resistance: 0.05}"));
    return run.Run(4).Velocity().norm();
  };
  EXPECT_LT(speed_on(0.04), 1e-5);
  EXPECT_NEAR(speed_on(0.08), 4 * 0.03 * kG * kCartMass / kRollingMass, 0.05);
}

TEST(Losses, AJointsFrictionHoldsALoadUpToItsLimit) {
  const auto droop_with = [](double friction) {
    TestRun run(
        Cart("", absl::StrCat("links: [{name: arm, position: [0, 0, 0.5], mass: 0.2, ",
                              "center_of_mass: [0.25, 0, 0.5], friction: ", friction, "}]")));
    const double start = run.Run(1).rover().joints(0).position();
    return std::pair(start, run.Run(2).rover().joints(0).position());
  };
  const double moment = 0.2 * kG * 0.25;
  const auto [start, end] = droop_with(2 * moment);
  EXPECT_NEAR(end, start, 1e-6);
  EXPECT_NEAR(end, 0, 0.01);
  // It stops where the work of gravity, M·sin θ, has gone into friction, f·θ.
  const double stop = droop_with(0.9 * moment).second;
  EXPECT_NEAR(std::sin(stop) / stop, 0.9, 0.03);
}

}  // namespace
}  // namespace rodasolo::test
