// The default soil under one wheel: its trends, its limits, and what written keys keep.
#include <random>

#include "absl/strings/str_cat.h"
#include "soil/bekker/presets.h"
#include "tools/rig/soil_bin.h"

namespace rodasolo::test {
namespace {

// A wheel on a preset, under a load that suits its size.
struct Case {
  std::string soil;
  double radius = 0;
  double width = 0;
  double grouser_height = 0;
  double load = 0;
  double gravity = 9.81;
  double speed = 0;
  double slip = 0;

  std::string Text() const {
    return absl::StrCat("{soil: {bekker: {", soil, "}}, gravity: ", gravity, ", load: ", load,
                        ", speed: ", speed, ", wheel: {radius: ", radius, ", width: ", width,
                        ", grousers: {count: 20, height: ", grouser_height, "}}}");
  }

  // With the pull over the load.
  RigReading Run() const {
    RigReading reading = RunInBin(Text(), slip);
    reading.drawbar /= load;
    return reading;
  }

  RigReading With(double Case::* field, double factor) const {
    Case other = *this;
    other.*field *= factor;
    return other.Run();
  }
};

// Radii of 5 mm to 1 m, and loads about those of the measured wheels in ρ g b r².
std::vector<Case> SeededCases(int per_preset) {
  std::mt19937 random(2011);
  const auto between = [&](double low, double high) {
    return low * std::pow(high / low, static_cast<double>(random()) / std::mt19937::max());
  };
  std::vector<Case> cases;
  for (const BekkerPreset& preset : BekkerPresets()) {
    for (int i = 0; i < per_preset; ++i) {
      Case each{.soil = absl::StrCat("preset: ", std::string(preset.name))};
      each.radius = between(preset.parameters.kc < 0 ? 0.15 : 0.005, 1);
      each.width = each.radius * between(0.5, 1.2);
      each.grouser_height = each.radius * between(0.01, 0.1);
      each.load =
          between(0.5, 3) * preset.parameters.density * 9.81 * each.width * Square(each.radius);
      each.speed = 0.2 * std::sqrt(9.81 * each.radius);
      each.slip = between(0.15, 0.6);
      cases.push_back(each);
    }
  }
  return cases;
}

bool IsHard(const RigReading& reading) { return reading.sinkage < 1e-12; }

TEST(DefaultWheel, ALighterLoadOrALargerWheelSinksLessAndPullsMore) {
  for (const Case& each : SeededCases(6)) {
    SCOPED_TRACE(absl::StrCat(each.Text(), " at ", each.slip));
    const RigReading base = each.Run();
    if (IsHard(base)) continue;
    const RigReading lighter = each.With(&Case::load, 0.6);
    const RigReading wider = each.With(&Case::width, 1.6);
    const RigReading larger = each.With(&Case::radius, 1.4);
    EXPECT_LT(lighter.sinkage, base.sinkage);
    EXPECT_LT(wider.sinkage, base.sinkage);
    EXPECT_LT(larger.sinkage / 1.4, base.sinkage);
    EXPECT_GT(lighter.drawbar, base.drawbar);
    EXPECT_GT(wider.drawbar, base.drawbar);
    EXPECT_GT(larger.drawbar, base.drawbar);
  }
}

TEST(DefaultWheel, SinkageGrowsWithSlipAndSkid) {
  for (Case each : SeededCases(2)) {
    SCOPED_TRACE(each.Text());
    if (IsHard(each.Run())) continue;
    for (const double way : {1.0, -1.0}) {
      double last = 0;
      for (const double slip : {0.3, 0.6, 0.9}) {
        each.slip = way * slip;
        const RigReading reading = each.Run();
        EXPECT_TRUE(reading.bottomed || reading.sinkage > last) << each.slip;
        last = reading.sinkage;
      }
    }
  }
}

TEST(DefaultWheel, GrousersPullMore) {
  for (const Case& each : SeededCases(4)) {
    const RigReading base = each.Run();
    if (IsHard(base)) continue;
    EXPECT_GT(base.drawbar, each.With(&Case::grouser_height, 0).drawbar)
        << each.Text() << " at " << each.slip;
  }
}

TEST(DefaultWheel, InSandLowGravityAndHighSpeedCostPullAndDeepenTheRut) {
  for (const Case& each : SeededCases(3)) {
    if (!FindBekkerPreset(each.soil.substr(std::strlen("preset: ")))->gravity) continue;
    SCOPED_TRACE(absl::StrCat(each.Text(), " at ", each.slip));
    const RigReading base = each.Run();
    if (IsHard(base)) continue;
    const RigReading lunar = each.With(&Case::gravity, 1.62 / 9.81);
    const RigReading fast = each.With(&Case::speed, 10);
    EXPECT_GT(lunar.sinkage, base.sinkage);
    EXPECT_GT(fast.sinkage, base.sinkage);
    EXPECT_LT(lunar.drawbar, base.drawbar);
    EXPECT_LT(fast.drawbar, base.drawbar);
  }
}

// Slonaker et al., Phys. Rev. E 95, 052901: in a soil with no length of its own, only the load over
// ρ g b r² and the Froude number count.
TEST(DefaultWheel, ACohesionlessSoilGivesTheSameRatiosFromFiveMillimetresToAMetre) {
  const auto run = [](double radius) {
    const RigReading reading = Case{.soil = "n: 1, kc: 0, kphi: 1.2e6, cohesion: 0",
                                    .radius = radius,
                                    .width = 0.8 * radius,
                                    .grouser_height = 0.05 * radius,
                                    .load = 2e4 * std::pow(radius, 3),
                                    .speed = 0.5 * std::sqrt(radius),
                                    .slip = 0.4}
                                   .Run();
    return Vec2(reading.drawbar, reading.sinkage / radius);
  };
  for (const double radius : {0.005, 0.05})
    EXPECT_LT((run(radius) - run(1)).norm(), 1e-3) << radius;
}

TEST(DefaultWheel, AFirmerSoilTendsToCoulombFrictionAtItsOwnStrength) {
  const double friction = std::tan(Radians(30));
  for (const double slip : {-0.5, 0.1, 0.8}) {
    double last_gap = kInfinity;
    for (const double kphi : {1e6, 1e8, 1e9, 1e10, 1e13}) {
      const std::string rig = absl::StrCat(
          "soil: {bekker: {n: 1, kc: 0, cohesion: 0, friction_angle_deg: 30, kphi: ", kphi, "}}");
      const double gap =
          std::abs(RunInBin(rig, slip).drawbar / 200 - std::copysign(friction, slip));
      EXPECT_LE(gap, last_gap + 0.02) << slip << " " << kphi;
      last_gap = gap;
    }
    EXPECT_LT(last_gap, 1e-9);
  }
}

// The soil, and its pull at each slip, are as format 1's `calibrate` and `rig` gave them.
TEST(CalibratedSoil, KeepsTheCurveThatItHadInFormat1) {
  const std::string rig = R"(
soil:
  bekker: {preset: grc3, kphi: 3485990, cohesion: 1214.76, friction_angle_deg: 25.3688,
           shear_modulus: 0.00682045, slip_sinkage: 1.44144, forward_flow: -0.0583455,
           slip_hardening: 0.896389}
wheel: {radius: 0.225, grousers: {count: 24, height: 0.025}}
load: 171)";
  for (const auto& [slip, pull] : {std::pair{-1.0, -184.999},
                                   {-0.2, -137.272},
                                   {0.0, -3.777},
                                   {0.2, 61.643},
                                   {0.6, 81.610},
                                   {0.9, 126.734}}) {
    EXPECT_NEAR(RunInBin(rig, slip).drawbar, pull, 0.001 * 171) << slip;
  }
}

TEST(DefaultWheel, AWrittenKeyReplacesTheDefaultLawForTheSameEffect) {
  const auto sinkage = [](const char* keys, double slip) {
    return RunInBin(absl::StrCat("soil: {bekker: {", keys, "}}"), slip).sinkage;
  };
  EXPECT_EQ(sinkage("slip_sinkage: 0", 0.6), sinkage("excavation: 0", 0.6));
  EXPECT_EQ(sinkage("skid_sinkage: 0", -0.6), sinkage("ploughing: 0", -0.6));
  EXPECT_EQ(sinkage("density: 800, kphi: 1528430", 0.3), sinkage("", 0.3));
  EXPECT_EQ(sinkage("preset: lunar, kphi: 1e6", 0.3),
            sinkage("preset: lunar, kphi: 1e6, gravity_exponent: 0", 0.3));
  EXPECT_NEAR(sinkage("density: 800", 0.3), sinkage("kphi: 764215", 0.3), 1e-12);
}

}  // namespace
}  // namespace rodasolo::test
