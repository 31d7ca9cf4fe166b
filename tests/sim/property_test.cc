// Random rovers, on random terrain, at random rates.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "sim/terrain_builder.h"
#include "support/status.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

class Sampler {
 public:
  explicit Sampler(uint32_t seed) : engine_(seed) {}
  double Uniform(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_()) / 0x1p32;
  }
  double LogUniform(double low, double high) { return low * std::pow(high / low, Uniform(0, 1)); }
  template <typename T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[engine_() % choices.size()];
  }

 private:
  std::mt19937 engine_;
};

struct RandomScene {
  RandomScene(uint32_t seed, bool driven) {
    Sampler random(seed);
    radius = random.LogUniform(0.06, 0.4);
    mass = random.LogUniform(2, 900);
    gravity = random.OneOf({1.62, 3.71, 9.81});
    const double half_base = radius * random.Uniform(2.2, 4);
    const double half_track = radius * random.Uniform(1.5, 3);
    const bool rockers = random.OneOf({true, false});
    const int axles = random.OneOf({2, 2, 3});
    std::string wheels;
    for (int i = 0; i < 2 * axles; ++i) {
      const int axle = i / 2;
      const char* parent = !rockers                 ? "chassis"
                           : i % 2 == 0             ? "l"
                           : axle > 0 && axles == 3 ? "bogie"
                                                    : "r";
      wheels += Substitute("{parent: $0, position: [$1, $2, $3], $4},", parent,
                           half_base * (1 - 2.0 * axle / (axles - 1)),
                           i % 2 == 0 ? half_track : -half_track, -radius,
                           axle == 0 && seed % 3 == 0 ? "steering: {}" : "");
    }
    const std::string links =
        !rockers ? ""
                 : Substitute(
                       "links: [{name: l, position: [0, $0, 0], mass: $1, lower: -0.6, upper: "
                       "0.6}, {name: r, position: [0, -$0, 0], mass: $1}, "
                       "{name: bogie, parent: r, position: [-$2, -$0, 0], mass: $1, lower: -0.5, "
                       "upper: 0.5}], couplings: [{link: r, follows: l, ratio: -1}],",
                       half_track, 0.02 * mass, half_base / 2);
    const double wheel_mass = random.OneOf({0.0, 0.01, 0.08}) * mass;
    const std::string suspension =
        random.OneOf({true, false}) ? "none"
                                    : Substitute("{frequency: $0, travel: $1, damping_ratio: 0.3}",
                                                 random.Uniform(1, 4), radius / 2);
    const char* probe = random.OneOf({"cylinder", "cylinder", "sphere", "ray"});
    const char* tyre = random.OneOf({"", "", "tyre: {}"});
    const std::string wheel =
        Substitute("{radius: $0, width: $1, mass: $2, suspension: $3, probe: $4, $5}", radius,
                   0.7 * radius, wheel_mass, suspension, probe, tyre);
    const double speed = radius * random.Uniform(0, 20);
    const double drop = radius * random.Uniform(0, 3);
    const double turning = random.Uniform(-2, 2);
    const std::string commands =
        driven ? Substitute("{speed: $0, yaw_rate: $1}", speed / 2, turning / 3)
               : Substitute("{brake: $0}", random.OneOf({0.0, 0.1, 1.0}));
    // A ray jumps onto a rock, and so gains the energy of that height.
    ray = probe[0] == 'r';
    const int rocks = ray ? 0 : 60;
    const double slope = random.Uniform(0, 25);
    const std::string terrain = Substitute(
        "{seed: $0, size: $1, cell: $2, slope_deg: $3, relief: $4, craters: 4, rocks: $5}", seed,
        120 * radius, 1.2 * radius, slope, radius / 2, rocks);
    const std::string soil = random.OneOf({true, true, false})
                                 ? Substitute("rigid: {friction: $0}", random.Uniform(0, 1.3))
                                 : "bekker: {preset: lete_sand}";
    rigid = soil[0] == 'r';
    yaml = Substitute(
        "{rate: $0, gravity: $1, soil: {$2}, terrain: {generated: $3}, rovers: [{chassis: {mass: "
        "$4}, $5 "
        "every_wheel: $6, wheels: [$7], commands: [$8], start: $9}]}",
        random.OneOf({20, 30, 60, 60, 240}), gravity, soil, terrain, mass, links, wheel, wheels,
        commands,
        Substitute(
            "{heading_deg: $0, drop: $1, velocity: [$2, 0, 0], angular_velocity: [$3, 0, $3]}",
            seed * 37, drop, speed, turning));
  }

  std::string yaml;
  double radius = 0;
  double mass = 0;
  double gravity = 0;
  bool rigid = false;
  bool ray = false;
};

TEST(Property, NoRandomRoverGoesNaNTunnelsOrGainsEnergyWithoutMotors) {
  uint64_t steps = 0;
  uint64_t misses = 0;
  double worst_gain = 0;
  for (uint32_t seed = 0; seed < 300; ++seed) {
    const bool driven = seed % 4 == 3;
    const RandomScene scene(seed, driven);
    SCOPED_TRACE(scene.yaml);
    TestRun run(scene.yaml);
    std::vector<std::string> warnings;
    const Terrain terrain = Must(BuildTerrain(run.simulation().scenario(), warnings, kNoLimits));
    const double start = run.rover().energy();
    double gain = 0;
    double lowest_hub = kInfinity;
    run.Run(3, [&] {
      if (run.Count(v1::EVENT_KIND_LEFT_TERRAIN) > 0) return;
      gain = std::max(gain, (run.rover().energy() - start) / (scene.mass * scene.gravity));
      for (const v1::WheelReport& wheel : run.rover().wheels()) {
        const Vec3 hub = FromProto(wheel.hub().position());
        lowest_hub =
            std::min(lowest_hub, hub.z() - terrain.HeightAt(hub.head<2>()).value_or(-kInfinity));
      }
    });
    ASSERT_TRUE(std::isfinite(run.rover().energy()));
    // A wheel that lies on its side has its hub 0.35 radii up, and the floor under soil is one
    // lower. A ray knows nothing of the wheel's width.
    EXPECT_GT(lowest_hub, (!scene.rigid ? -0.7 : scene.ray ? 0 : 0.3) * scene.radius);
    if (!driven) {
      EXPECT_LT(gain, 1e-3);  // m of height.
      worst_gain = std::max(worst_gain, gain);
    }
    steps += run.state().step();
    misses += run.rover().solver_misses();
  }
  RecordProperty("worst_gain_m", Substitute("$0", worst_gain));
  RecordProperty("misses_in_steps", Substitute("$0 in $1", misses, steps));
  EXPECT_LT(misses, steps / 500);
}

}  // namespace
}  // namespace rodasolo::test
