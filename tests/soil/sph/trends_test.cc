// How a wheel's pull and sinkage change with its size, its load, its surface, gravity and slip.
#include <cstdio>
#include <random>

#include "absl/strings/str_format.h"
#include "tools/rig/soil_bin.h"

namespace rodasolo::test {
namespace {

// A wheel in cohesionless sand, with every numerical setting left to its default.
struct TrendCase {
  double radius = 0.1;  // m.
  double width = 0.08;  // m.
  double load = 30;     // N.
  double speed = 0.1;   // m/s.
  double friction_angle_deg = 33;
  double grouser_height = 0.01;  // m.
  double gravity = kEarthGravity;
  double slip = 0.3;

  struct Result {
    double pull;     // Over the load.
    double sinkage;  // m.
    double torque;   // Over the load times the radius.
  };

  Result Run(const std::string& soil_keys = "") const {
    const RigReading reading = RunInBin(
        absl::StrFormat(
            "{soil: {hybrid: {threads: 1, density: 1600, cohesion: 0, "
            "friction_angle_deg: %.9g%s}}, wheel: {radius: %.9g, width: %.9g, grousers: "
            "{count: 24, height: %.9g}}, load: %.9g, gravity: %.9g, speed: %.9g, "
            "max_distance: 6}",
            friction_angle_deg, soil_keys, radius, width, grouser_height, load, gravity, speed),
        slip);
    return {reading.drawbar / load, reading.sinkage, reading.torque / (load * radius)};
  }

  TrendCase Scaled(double TrendCase::* value, double factor) const {
    TrendCase other = *this;
    other.*value *= factor;
    return other;
  }
};

// Radii from 5 mm to 1 m, under the loads of the measured wheels relative to the soil's weight.
TrendCase RandomTrendCase(int seed) {
  std::mt19937 random(seed);
  const auto between = [&](double low, double high) {
    return low * std::pow(high / low, static_cast<double>(random()) / 0x1p32);
  };
  TrendCase wheel;
  wheel.radius = between(0.005, 1);
  wheel.width = wheel.radius * between(0.7, 1);
  wheel.load = between(1.5, 4) * 1600 * kEarthGravity * Square(wheel.radius) * wheel.width;
  wheel.speed = 0.1 * std::sqrt(kEarthGravity * wheel.radius);
  wheel.friction_angle_deg = between(29, 38);
  wheel.grouser_height = wheel.radius * between(0.06, 0.12);
  wheel.slip = between(0.2, 0.4);
  return wheel;
}

class HybridTrend : public testing::TestWithParam<int> {};

TEST_P(HybridTrend, PullAndSinkageFollowLoadSizeGrousersGravityAndSlip) {
  const TrendCase wheel = RandomTrendCase(GetParam());
  const TrendCase::Result base = wheel.Run();
  std::printf("radius %.3g m: pull %.3f, sinkage %.3f radii\n", wheel.radius, base.pull,
              base.sinkage / wheel.radius);

  const TrendCase::Result heavier = wheel.Scaled(&TrendCase::load, 2).Run();
  EXPECT_LT(heavier.pull, base.pull);
  EXPECT_GT(heavier.sinkage, base.sinkage);

  const TrendCase larger =
      wheel.Scaled(&TrendCase::radius, 1.5).Scaled(&TrendCase::grouser_height, 1.5);
  EXPECT_GT(larger.Run().pull, base.pull);
  EXPECT_GT(wheel.Scaled(&TrendCase::width, 2).Run().pull, base.pull);

  const TrendCase::Result on_mars = wheel.Scaled(&TrendCase::gravity, 0.38).Run();
  EXPECT_LT(on_mars.pull, base.pull);
  EXPECT_GT(on_mars.sinkage, base.sinkage);

  const TrendCase slipping = wheel.Scaled(&TrendCase::slip, 1.8);
  const TrendCase::Result at_high_slip = slipping.Run();
  EXPECT_GT(at_high_slip.sinkage, base.sinkage);

  // Grousers add pull once a smooth rim would slide. At less slip the soil itself is the limit, so
  // the gain may be within the scatter of a run.
  EXPECT_LT(slipping.Scaled(&TrendCase::grouser_height, 0).Run().pull, at_high_slip.pull);
  EXPECT_LT(wheel.Scaled(&TrendCase::grouser_height, 0).Run().pull, base.pull + 0.01);
}

INSTANTIATE_TEST_SUITE_P(Seeds, HybridTrend, testing::Range(1, 5));

// Cohesionless sand has no length of its own, so the load scales with the cube of the size and the
// speed with its square root.
TEST(HybridScale, SimilarWheelsFromFiveMillimetresToAMetrePullAndSinkAlike) {
  const TrendCase::Result base = TrendCase().Run();
  for (const double factor : {0.025, 10.0}) {
    const TrendCase::Result scaled = TrendCase()
                                         .Scaled(&TrendCase::radius, factor)
                                         .Scaled(&TrendCase::width, factor)
                                         .Scaled(&TrendCase::grouser_height, factor)
                                         .Scaled(&TrendCase::load, std::pow(factor, 3))
                                         .Scaled(&TrendCase::speed, std::sqrt(factor))
                                         .Run();
    std::printf("scale %g: pull %.3f against %.3f, sinkage %.3f of the similar one\n", factor,
                scaled.pull, base.pull, scaled.sinkage / factor / base.sinkage);
    EXPECT_NEAR(scaled.pull, base.pull, 0.04);
    EXPECT_NEAR(scaled.sinkage / factor / base.sinkage, 1, 0.2);
  }
}

// A rim that slides everywhere has a torque of its friction times its normal force, which is a
// little over the load.
TEST(HybridSurface, AGivenWheelFrictionIsTheCoulombCoefficientOfASmoothWheel) {
  const TrendCase smooth{.load = 15, .grouser_height = 0, .slip = 0.6};
  for (const double friction : {0.15, 0.3}) {
    EXPECT_NEAR(smooth.Run(absl::StrCat(", wheel_friction: ", friction)).torque / friction, 1.05,
                0.1);
  }
}

}  // namespace
}  // namespace rodasolo::test
