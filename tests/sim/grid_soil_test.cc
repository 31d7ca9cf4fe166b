// The default coupling at 60 Hz on a soil like Chrono's SCM, against explicit coupling at 1 kHz,
// which is how Chrono itself steps it.
#include "sim/grid_soil.h"

#include <gtest/gtest.h>

#include "support/test_run.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

constexpr const char* kHundredKilograms =
    "chassis: {mass: 80, inertia: [5, 8, 11]}, every_wheel: {radius: 0.25, width: 0.2, mass: 5}, "
    "wheels: [{name: fl, position: [0.5, 0.41, -0.1]}, {name: fr, position: [0.5, -0.41, -0.1]}, "
    "{name: rl, position: [-0.5, 0.41, -0.1]}, {name: rr, position: [-0.5, -0.41, -0.1]}]";

SoilFactory Grid(double cell, bool partial_queries = false) {
  return [=](const v1::Soil& /*soil*/,
             const ResourceLimits& /*limits*/) -> absl::StatusOr<std::unique_ptr<Soil>> {
    return std::make_unique<GridSoil>(cell, partial_queries);
  };
}

// A rover's name, the grid's cell in cm, and the slope in degrees.
class OnGrid : public testing::TestWithParam<std::tuple<std::string, int, int>> {
 protected:
  using Figures = std::vector<double>;

  // Runs the manoeuvre both ways, and expects each figure within its relative limit of the
  // reference. Returns the queries per step at 60 Hz.
  static double Compare(double drop, const std::function<Figures(TestRun&)>& manoeuvre,
                        const Figures& limits) {
    const auto& [name, cell, slope] = GetParam();
    const auto make = [&, rover = name == "100kg" ? kHundredKilograms : "preset: " + name,
                       grid = Grid(cell / 100.0), slope = slope](const char* world) {
      return TestRun(Substitute("{$0, terrain: {plane: {slope_deg: $1}}, rovers: [{$2, start: "
                                "{drop: $3}, commands: [{wheel_speed: 0}]}]}",
                                world, slope, rover, drop),
                     grid);
    };
    TestRun reference = make("rate: 1000, coupling: explicit");
    TestRun run = make("rate: 60");
    const Figures expected = manoeuvre(reference);
    const Figures actual = manoeuvre(run);
    for (size_t i = 0; i < limits.size(); ++i) {
      EXPECT_NEAR(actual[i] / expected[i], 1, limits[i]) << "figure " << i;
      std::cout << 100 * (actual[i] / expected[i] - 1) << "%, ";
    }
    EXPECT_EQ(run.rover().coupling().warning(), "");
    std::cout << run.QueriesPerStep() << " queries a step\n";
    return run.QueriesPerStep();
  }
};

TEST_P(OnGrid, ALandingSinksAsDeep) {
  Compare(0.1, [](TestRun& run) { return Figures{run.Run(1).Mean(&v1::WheelReport::sinkage)}; },
          {0.1});
}

TEST_P(OnGrid, ADriveHasTheSameSinkageTorqueAndDistance) {
  const auto drive = [](TestRun& run) {
    run.Run(0.5);
    for (int i = 0; i < 10; ++i) run.Command(Substitute("wheel_speed: $0", 0.2 * i)).Run(0.05);
    const double dt = 1 / run.simulation().scenario().rate();
    double sinkage = 0;
    double torque = 0;
    run.Command("wheel_speed: 2").Run(2).Run(3, [&] {
      sinkage += dt * run.Mean(&v1::WheelReport::sinkage);
      torque += dt * run.Mean(&v1::WheelReport::torque);
    });
    return Figures{sinkage, torque, run.rover().distance()};
  };
  EXPECT_LE(Compare(0, drive, {0.03, 0.03, 0.02}), 2);
}

TEST_P(OnGrid, ASkidTurnHasTheSameYaw) {
  const auto turn = [](TestRun& run) {
    std::string command;
    for (const v1::WheelReport& wheel : run.Run(0.5).rover().wheels()) {
      command += Substitute("wheels {name: '$0' wheel_speed: $1}", wheel.name(),
                            wheel.name().ends_with('l') ? 1 : 2.5);
    }
    const Vec3 heading = run.Command(command).Run(4).Orientation() * Vec3::UnitX();
    return Figures{std::atan2(heading.y(), heading.x())};
  };
  EXPECT_LE(Compare(0, turn, {0.02}), 2);
}

INSTANTIATE_TEST_SUITE_P(Accuracy, OnGrid,
                         testing::Combine(testing::Values("100kg", "viper", "curiosity"),
                                          testing::Values(2, 4), testing::Values(0, 10)),
                         [](const auto& info) {
                           return Substitute("$0_$1cm_$2deg", std::get<0>(info.param),
                                             std::get<1>(info.param), std::get<2>(info.param));
                         });

TEST(Grousers, ASoilThatIgnoresThemHasItsSlipMeasuredAtTheRim) {
  TestRun run("rovers: [{preset: viper, commands: [{wheel_speed: 2}]}]", Grid(0.02));
  const double start = run.Run(2).Position().x();
  double slip = 0;
  run.Run(2, [&] { slip += run.Mean(&v1::WheelReport::slip) / 120; });
  const double radius = run.simulation().scenario().rovers(0).wheels(0).radius();
  EXPECT_NEAR(slip, 1 - (run.Position().x() - start) / (2 * 2 * radius), 0.005);
}

// The other rovers land and start in turn, and each of those splits steps.
TEST(Independence, ARoverOnAGridMovesByUnderOnePercentWhenOthersAreAdded) {
  for (const bool partial_queries : {true, false}) {
    const auto measure = [&](int others) {
      std::string rovers = Substitute("{$0, commands: [{wheel_speed: 2}]}", kHundredKilograms);
      for (int i = 1; i <= others; ++i) {
        rovers += Substitute(", {$0, start: {y: $1, drop: $2}, commands: [{time: $3, torque: 9}]}",
                             kHundredKilograms, 10 * i, 0.2 * i, i);
      }
      TestRun run("rovers: [" + rovers + "]", Grid(0.02, partial_queries));
      Vec3 sums = Vec3::Zero();
      run.Run(2).Run(3, [&] {
        sums += Vec3(run.Mean(&v1::WheelReport::sinkage), run.Mean(&v1::WheelReport::torque), 0);
      });
      return Vec3(sums.x(), sums.y(), run.rover().distance());
    };
    const Vec3 change = measure(4).cwiseQuotient(measure(0)) - Vec3::Ones();
    std::cout << 100 * change.transpose() << " % in sinkage, torque and distance\n";
    EXPECT_LE(change.lpNorm<Eigen::Infinity>(), partial_queries ? 0 : 0.01);
  }
}

}  // namespace
}  // namespace rodasolo::test
