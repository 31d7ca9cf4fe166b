// The switch of adaptive mode, between two made-up soils chosen to make it cycle.
#include "soil/sph/coupling/adaptive.h"

#include <gtest/gtest.h>

#include <random>

#include "boundary/wheel_geometry.h"

namespace rodasolo::sph {
namespace {

struct SoilBehaviour {
  double slip = 0;
  double sinkage = 0.1;  // Radii.
  double pull = 0;       // Over the load.
};

struct SwitchedWheel {
  // Returns how often it changed soils.
  int Run(double seconds, const SoilBehaviour& bekker, const SoilBehaviour& particles,
          double slope = 0) {
    constexpr double kDt = 1.0 / 60;
    const Vec3 normal(-std::sin(slope), 0, std::cos(slope));
    const Vec3 uphill(std::cos(slope), 0, std::sin(slope));
    int changes = 0;
    for (int step = 0; step < 60 * seconds; ++step) {
      const auto now = [&](double SoilBehaviour::* value) {
        return std::lerp(bekker.*value, particles.*value, mode.share);
      };
      WheelState wheel;
      wheel.radius = 0.25;
      wheel.width = 0.2;
      wheel.position = normal * wheel.radius * (1 - now(&SoilBehaviour::sinkage));
      wheel.angular_velocity.y() = 1;
      wheel.linear_velocity = uphill * wheel.radius * (1 - now(&SoilBehaviour::slip));
      wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), normal);
      wheel.applied.force = 200 * (normal + uphill * now(&SoilBehaviour::pull));
      const bool before = mode.hold > 0;
      mode.Update(wheel, {.slip = 0.4, .sinkage = 0.25}, kDt);
      changes += static_cast<int>(before != (mode.hold > 0));
    }
    return changes;
  }

  AdaptiveSwitch mode;
};

TEST(HybridSwitch, AWheelThatExceedsOnlyBekkersThresholdsStaysOnParticles) {
  const SoilBehaviour easy{.slip = 0.1, .pull = 0.3};
  EXPECT_EQ(SwitchedWheel().Run(100, {.slip = 0.7, .pull = 0.3}, easy), 1);
  EXPECT_EQ(SwitchedWheel().Run(100, {.slip = 0.1, .sinkage = 0.4, .pull = 0.3}, easy), 1);
}

TEST(HybridSwitch, OnUniformGroundItReturnsAtMostOnceWhateverTheSoilsAnswer) {
  std::mt19937 random(1);
  const auto up_to = [&](double limit) { return limit * static_cast<double>(random()) / 0x1p32; };
  for (int run = 0; run < 300; ++run) {
    const SoilBehaviour bekker{up_to(0.8), up_to(0.4), up_to(0.6)};
    const SoilBehaviour particles{up_to(0.5), up_to(0.3), up_to(0.6)};
    const double slope = up_to(0.4);
    SwitchedWheel wheel;
    EXPECT_LE(wheel.Run(10, bekker, particles, slope), 3) << run;
    EXPECT_EQ(wheel.Run(60, bekker, particles, slope), 0) << run;
  }
}

TEST(HybridSwitch, AWheelReturnsWhenTheGroundLevelsOutOrItsPullDrops) {
  const SoilBehaviour stuck{.slip = 0.7, .pull = 0.3};
  const SoilBehaviour climbing{.slip = 0.1, .pull = 0.3};
  SwitchedWheel on_hill;
  EXPECT_EQ(on_hill.Run(5, stuck, climbing, 0.3), 1);
  EXPECT_EQ(on_hill.Run(5, climbing, climbing, 0.1), 1);

  // Enough travel on the Bekker soil clears its record, so this works more than once.
  SwitchedWheel towing;
  for (int time = 0; time < 3; ++time) {
    EXPECT_EQ(towing.Run(5, stuck, climbing), 1);
    EXPECT_EQ(towing.Run(30, {}, {}), 1);
  }
}

}  // namespace
}  // namespace rodasolo::sph
