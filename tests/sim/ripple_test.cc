// Force-only soils whose force ripples or is noisy, and the report of a residual.
#include <gtest/gtest.h>

#include <random>

#include "boundary/wheel_geometry.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

// N; a normal force with friction of 0.6.
Vec3 WithFriction(const WheelState& wheel, double load) {
  Vec3 sliding = wheel.VelocityAt(wheel.position - wheel.radius * Vec3::UnitZ());
  sliding.z() = 0;
  return std::max(0.0, load) * (Vec3::UnitZ() - 0.6 * sliding / std::hypot(sliding.norm(), 0.05));
}

std::string Buggy(const std::string& world, double mass, bool sprung, double speed) {
  return Substitute(R"(
$0
rovers:
  - chassis: {mass: $1, collides: false}
    every_wheel: {radius: 0.25, width: 0.2, suspension: $2}
    wheels: [{position: [0.5, 0.4, -0.1]}, {position: [0.5, -0.4, -0.1]},
             {position: [-0.5, 0.4, -0.1]}, {position: [-0.5, -0.4, -0.1]}]
    commands: [{brake: 1}, {time: 1, speed: $3}]
)",
                    world, mass,
                    sprung ? "{frequency: 2, damping_ratio: 0.7, travel: 0.2}" : "none", speed);
}

enum class Disturbance : uint8_t { kRippleInSpace, kRippleInTime, kNoise, kNoiseAtRest };

// A spring that softens by 15% between 3 and 4 s, so a wheel held up by false stiffness ends too
// high. Half of them have 30% of disturbance, and two thirds have no damping.
class DisturbedSoil {
 public:
  DisturbedSoil(Disturbance kind, uint32_t seed) : kind_(kind), seed_(seed), random_(seed) {
    mass_ = LogUniform(random_, 10, 900);
    depth_ = LogUniform(random_, 0.003, 0.04);
    exponent_ = LogUniform(random_, 0.8, 1.6);
    amplitude_ = seed % 2 == 1 ? 0.3 : 0.3 * Unit();
    wavelength_ = LogUniform(random_, 0.005, 0.06);
    speed_ = LogUniform(random_, 0.05, 1.2);
    frequency_ = LogUniform(random_, 3, 40);
    damping_ratio_ = seed % 3 == 0 ? 0.5 * Unit() : 0;
    if (seed == 1) {  // The worst for an estimator: it changes sign with every step.
      frequency_ = 30;
      wavelength_ = speed_ / frequency_;
    }
  }

  // m at which its mean force bears the load in the end.
  double StaticSinkage() const { return depth_ * std::pow(1 / 0.85, 1 / exponent_); }

  // m; the mean over the wheels, and over the last 3 of 10 s.
  double RunAt(double rate) {
    time_ = 0;
    TestRun run(Buggy(Substitute("rate: $0", rate), mass_, seed_ % 4 >= 2,
                      kind_ == Disturbance::kNoiseAtRest ? 0 : speed_),
                ForceSoil([this](const WheelState& wheel, double dt) { return Force(wheel, dt); }));
    double mean = 0;
    run.Run(7).Run(3, [&] { mean += run.Mean(&v1::WheelReport::sinkage) / (3 * rate); });
    return mean;
  }

 private:
  double Unit() { return static_cast<double>(random_()) / 0x1p32; }

  Vec3 Force(const WheelState& wheel, double dt) {
    time_ += dt / 4;
    const double disturbance = kind_ == Disturbance::kRippleInSpace
                                   ? std::sin(2 * kPi * wheel.position.x() / wavelength_ + seed_)
                               : kind_ == Disturbance::kRippleInTime
                                   ? std::sin(2 * kPi * frequency_ * time_ + wheel.id)
                                   : 2 * Unit() - 1;
    const double spring = (1 - 0.15 * std::clamp(time_ - 3, 0.0, 1.0)) * kG *
                          std::pow(-wheel.ground->gap / depth_, exponent_);
    const double damper = 2 * damping_ratio_ * std::sqrt(kG / depth_) * wheel.linear_velocity.z();
    return WithFriction(wheel, mass_ / 4 * (spring * (1 + amplitude_ * disturbance) - damper));
  }

  Disturbance kind_;
  uint32_t seed_;
  std::mt19937 random_;
  double mass_, depth_, exponent_, amplitude_, wavelength_, speed_, frequency_, damping_ratio_;
  double time_ = 0;  // s.
};

class Disturbed : public testing::TestWithParam<Disturbance> {};

// A wheel follows a slow or resonant ripple, and its true mean sinkage is then above the static
// one. Such a run is held to the range between that and the mean at 2 kHz.
TEST_P(Disturbed, PassiveSoilsEndAtTheirOwnMeanSinkage) {
  double worst = 0;
  int followed = 0;
  for (uint32_t seed = 0; seed < 40; ++seed) {
    DisturbedSoil soil(GetParam(), seed);
    const double actual = soil.RunAt(60);
    double expected = soil.StaticSinkage();
    if (std::abs(actual / expected - 1) > 0.03) {
      const auto [low, high] = std::minmax({expected, soil.RunAt(2000)});
      expected = std::clamp(actual, low, high);
      ++followed;
    }
    EXPECT_NEAR(actual / expected, 1, 0.03) << seed;
    worst = std::max(worst, std::abs(actual / expected - 1));
  }
  std::cout << "at most " << 100 * worst << "%; " << followed << " needed the fine step\n";
}

INSTANTIATE_TEST_SUITE_P(Accuracy, Disturbed,
                         testing::Values(Disturbance::kRippleInSpace, Disturbance::kRippleInTime,
                                         Disturbance::kNoise, Disturbance::kNoiseAtRest));

// Its stiffness jumps by 5 to 1,000 times just above the rest depth, which is the hardest case for
// an estimator that must ignore ripple.
TEST(Coupling, AHardLayerUnderSoftSoilKeepsItsSinkageAndSeldomChatters) {
  int chattering = 0;
  for (uint32_t seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const double mass = LogUniform(random, 10, 900);
    const double hardness = LogUniform(random, 5, 1000);
    const double thickness = LogUniform(random, 0.003, 0.03);
    const double weight = mass * kG / 4;
    const double stiffness = LogUniform(random, 0.2, 0.9) * weight / thickness;
    TestRun run(Buggy("", mass, seed % 4 == 3, seed % 2 == 1 ? LogUniform(random, 0.05, 1) : 0),
                ForceSoil([=](const WheelState& wheel, double) {
                  const double z = -wheel.ground->gap;
                  return WithFriction(wheel,
                                      stiffness * (z + hardness * std::max(0.0, z - thickness)));
                }));
    double sinkage = 0;
    bool chatters = false;
    run.Run(5).Run(2, [&] {
      sinkage += run.Mean(&v1::WheelReport::sinkage) / 120;
      chatters |= std::abs(run.wheel(0).returned().force().z() - weight) > 0.05 * weight;
    });
    const double expected = (weight / stiffness + hardness * thickness) / (1 + hardness);
    EXPECT_NEAR(sinkage, expected, 0.03 * expected) << seed;
    chattering += chatters ? 1 : 0;
  }
  std::cout << chattering << " chatter\n";
  EXPECT_LE(chattering, 15);
}

// A damped spring with dry friction that reverses within `stick_speed` (m/s).
SoilFactory DrySoil(double stiffness, double damping, double stick_speed, double noise) {
  return ForceSoil([=, random = std::make_shared<std::mt19937>(1)](const WheelState& wheel,
                                                                   double) -> Vec3 {
    const Vec3& normal = wheel.ground->normal;
    Vec3 sliding = wheel.VelocityAt(wheel.position + HubToRim(wheel.Axle(), normal, wheel.radius));
    const double load =
        std::max(0.0, -stiffness * wheel.ground->gap - damping * sliding.dot(normal));
    sliding -= sliding.dot(normal) * normal;
    const Vec3 grip = 0.6 * std::tanh(sliding.norm() / stick_speed) * sliding.normalized();
    return load * (1 + noise * (static_cast<double>((*random)()) / 0x1p31 - 1)) * (normal - grip);
  });
}

TEST(Coupling, ABrakedRoverComesToRestOnDryFrictionAndStaysThere) {
  for (const double slope : {0, 20}) {
    for (const double stick_speed : {1e-3, 1e-4, 1e-6}) {
      for (const double noise : {0.0, 0.02, 0.3}) {
        for (const double mass : {12, 100}) {
          SCOPED_TRACE(Substitute("$0°, $1 m/s, noise $2, $3 kg", slope, stick_speed, noise, mass));
          TestRun run(Buggy(Substitute("terrain: {plane: {slope_deg: $0}}", slope), mass, false, 0),
                      DrySoil(200 * mass, 14 * mass, stick_speed, noise));
          run.Command("speed: 0.3 yaw_rate: 0.2").Run(1).Command("wheel_speed: 0").Run(6);
          const Vec3 parked = run.Position();
          double sway = 0;
          run.Run(4, [&] { sway = std::max(sway, std::abs(run.Velocity().y())); });
          const Vec3 uphill(std::cos(Radians(slope)), 0, std::sin(Radians(slope)));
          const double creep = std::abs((run.Position() - parked).dot(uphill)) / 4;
          // Noise rocks the rover on its springs, and lets it creep a little beyond the law's own
          // speed.
          const double own = stick_speed * std::atanh(std::tan(Radians(slope)) / 0.6);
          EXPECT_NEAR(creep, own, 2e-5 + 4e-4 * noise);
          EXPECT_LT(sway, 3e-4 + 0.08 * noise);
        }
      }
    }
  }
}

// The soil uses the hub's side speed, whose sign need not be the rim's on a rover that rocks.
TEST(Coupling, ARoverComesToRestOnFrictionThatIsMeasuredAtTheHub) {
  for (const int substeps : {1, 2, 4}) {
    TestRun run(
        Buggy(Substitute("solver: {substeps: $0}", substeps), 100, false, 0),
        ForceSoil([](const WheelState& wheel, double) -> Vec3 {
          const ContactFrame frame = FrameOf(wheel.Axle(), Vec3::UnitZ());
          const WheelSpeeds speeds = SpeedsOf(wheel, frame, Vec3::Zero());
          const Vec3 sliding = (speeds.hub - speeds.rim) * frame.heading + speeds.side * frame.side;
          const double load = -2e4 * wheel.ground->gap - 1400 * wheel.linear_velocity.z();
          return std::max(0.0, load) *
                 (frame.normal - 0.6 * std::tanh(sliding.norm() / 1e-4) * sliding.normalized());
        }));
    run.Command("speed: 0.3 yaw_rate: 0.2").Run(1).Command("wheel_speed: 0").Run(10);
    run.Run(1, [&] { ASSERT_LT(run.Velocity().norm(), 1e-3) << substeps; });
  }
}

TEST(Coupling, ALightRoverSettlesOnVeryStiffSoil) {
  for (const double stiffness : {1e5, 1e6, 1e7, 1e8}) {
    for (const double damping : {0.0, 1e4}) {
      SCOPED_TRACE(Substitute("$0 N/m, $1 N·s/m", stiffness, damping));
      TestRun run(Cart("", "commands: [{speed: 0.1, yaw_rate: 0.1}]"),
                  DrySoil(stiffness, damping, 0.05, 0));
      // At the greatest stiffness it sinks 0.3 µm, which is less than a step's error in position.
      const double expected = 3 * kG / stiffness;
      const double tolerance = stiffness < 1e8 ? 0.01 * expected + 3e-7 : 1e-5;
      run.Run(4).Run(
          1, [&] { ASSERT_NEAR(run.Mean(&v1::WheelReport::sinkage), expected, tolerance); });
      if (stiffness < 1e8) {
        EXPECT_EQ(run.rover().coupling().warning(), "");
      }
    }
  }
}

TEST(Coupling, TheStateWarnsOfASoilThatTheRoverDoesNotFollow) {
  for (const double load : {0.0, 10 * 3 * kG}) {
    TestRun run(Cart("", "chassis: {collides: false}"),
                ForceSoil([=](const WheelState&, double) { return Vec3(0, 0, load); }));
    EXPECT_EQ(run.Run(0.5).rover().coupling().warning(), "");
    const v1::CouplingReport report = run.Run(3.5).rover().coupling();
    EXPECT_GT(report.residual(), 0.5) << load;
    EXPECT_GT(report.inaccurate_steps(), 100) << load;
    EXPECT_THAT(report.warning(), testing::HasSubstr("rodasolo check-soil"));
    Must(run.simulation().Reset());
    EXPECT_EQ(run.rover().coupling().warning(), "");
  }
}

}  // namespace
}  // namespace rodasolo::test
