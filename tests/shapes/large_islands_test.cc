// Many bodies that touch each other, and bodies of very different masses.

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "shapes/readings.h"
#include "sim/world.h"

namespace rodasolo::test {
namespace {

uint64_t MissesOfAll(TestRun& run) {
  uint64_t misses = 0;
  for (const Rover& member : run.simulation().world().members())
    misses += member.state.stats.solver_misses;
  return misses;
}

TEST(LargeIslands, AStackOfTwentyBoxesStandsWhileARoverKeepsItAwake) {
  std::string boxes;
  for (int i = 0; i < 20; ++i) {
    absl::SubstituteAndAppend(
        &boxes,
        "{box: [0.2, 0.2, 0.2], position: [$0, 0, $1], rotation_deg: [0, 0, $2], mass: 2}, ",
        0.01 * (i % 2), 0.1 + 0.2 * i, 10 * (i / 2));
  }
  TestRun run(
      Cart("terrain: {bodies: [" + boxes + "]}", "start: {x: -0.56}, commands: [{brake: 1}]"));
  run.Run(20);
  EXPECT_FALSE(run.state().bodies(19).asleep());
  EXPECT_LT((BodyPosition(run, 19) - Vec3(0.01, 0, 3.9)).norm(), 1e-4);
  EXPECT_NEAR(ForceOn(run.state().bodies(0).contacts(), "bodies[0]", "terrain").z(), 40 * kG, 0.01);
  EXPECT_EQ(MissesOfAll(run), 0);
}

TEST(LargeIslands, BoxesOfTenGramsCatchAndCarryATonne) {
  for (const int count : {1, 10}) {
    std::string boxes;
    for (int i = 0; i <= count; ++i) {
      absl::SubstituteAndAppend(&boxes, "{box: [0.2, 0.2, 0.2], position: [$0, 0, $1], mass: $2}, ",
                                0.01 * (i % 2), 0.2 * i + (i < count ? 0.1 : 0.15),
                                i < count ? 0.01 : 1000);
    }
    TestRun run(Loose(boxes));
    run.Run(2, [&] { EXPECT_GT(BodyPosition(run, count).z(), 0.1 + 0.2 * count - 1e-4); });
    EXPECT_LT((BodyPosition(run, count) - Vec3(0.01 * (count % 2), 0, 0.1 + 0.2 * count)).norm(),
              1e-4);
    EXPECT_EQ(MissesOfAll(run), 0);
  }
}

TEST(LargeIslands, CuriosityDrivesOverPebblesOfTenGramsWithoutEjectingThem) {
  for (const int count : {1, 8}) {
    std::string pebbles;
    for (int i = 0; i < count; ++i) {
      absl::SubstituteAndAppend(
          &pebbles, "{box: [0.02, 0.02, 0.01], position: [$0, $1, 0.005], mass: 0.01}, ",
          1.22 + 0.03 * (i % 2), 1 + 0.04 * std::floor(i / 2.0));
    }
    TestRun run("{soil: {rigid: {}}, terrain: {bodies: [" + pebbles +
                "]}, rovers: [{preset: curiosity, commands: [{speed: 0.04}]}]}");
    double most_carried = 0;
    run.Run(7, [&] {
      double carried = 0;
      for (int i = 0; i < count; ++i) {
        EXPECT_LT(BodyVelocity(run, i).norm(), 0.1);
        EXPECT_GT(BodyPosition(run, i).z(), 0.0049);
        const std::string name = absl::StrCat("bodies[", i, "]");
        carried += ForceOn(run.state().bodies(i).contacts(), name, "terrain").z();
      }
      most_carried = std::max(most_carried, carried);
    });
    EXPECT_GT(most_carried, 900 * 3.71 / 10) << count;
    EXPECT_GT(run.Position().x(), 0.25) << count;
    EXPECT_EQ(MissesOfAll(run), 0) << count;
  }
}

TEST(LargeIslands, ARowOfBoxesSlidesToRestInTheCoulombDistanceWithoutLifting) {
  std::string boxes;
  for (int i = 0; i < 12; ++i) {
    absl::SubstituteAndAppend(&boxes,
                              "{box: [0.2, 0.2, 0.1], position: [$0, 0, 0.05], mass: $1, "
                              "friction: 0.3, velocity: [2, 0, 0]}, ",
                              0.2 * i, 1 + i);
  }
  TestRun run(Loose(boxes));
  run.Run(0.5, [&] { EXPECT_NEAR(BodyPosition(run, 5).z(), 0.05, 1e-5); });
  for (int i = 0; i < 12; ++i)
    EXPECT_NEAR(BodyVelocity(run, i).x(), 2 - 0.5 * 0.3 * kG, 0.005 * 0.5 * 0.3 * kG) << i;
  run.Run(1);
  EXPECT_NEAR(BodyPosition(run).x(), 2 * 2 / (2 * 0.3 * kG), 2.0 / 60);
}

TEST(LargeIslands, ACloudThatCollapsesInSpaceKeepsItsMomentumAndGainsNoEnergy) {
  constexpr int kCount = 27;
  std::mt19937 random(1);
  std::vector<double> masses;
  std::string bodies;
  for (int i = 0; i < kCount; ++i) {
    const Vec3 at = 0.4 * Eigen::Vector3i(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1).cast<double>();
    masses.push_back(std::round(LogUniform(random, 10, 1000)) / 100);  // Exact in six digits.
    absl::SubstituteAndAppend(
        &bodies,
        "{box: [0.3, 0.2, 0.1], mass: $0, position: [$1, $2, $3], velocity: "
        "[$4, $5, $6], rotation_deg: [$7, $8, 0], angular_velocity: [3, 2, 4]}, ",
        masses.back(), at.x(), at.y(), 5 + at.z(), -2 * at.x(), -2 * at.y(), -2 * at.z(), 37 * i,
        53 * i);
  }
  TestRun run(Loose(bodies, "gravity: 0"));
  const auto totals = [&] {
    std::pair<Vec3, double> sum(Vec3::Zero(), 0);
    for (int i = 0; i < kCount; ++i) {
      const Vec3 spin =
          FromProto(run.state().bodies(i).motion().orientation()).inverse() * BodySpin(run, i);
      sum.first += masses[i] * BodyVelocity(run, i);
      sum.second +=
          masses[i] / 2 *
          (BodyVelocity(run, i).squaredNorm() + spin.cwiseAbs2().dot(Vec3(0.05, 0.1, 0.13) / 12));
    }
    return sum;
  };
  const auto start = totals();
  double last = start.second;
  run.Run(1, [&] {
    EXPECT_LT(totals().second, last + 1e-3 * start.second);
    last = totals().second;
  });
  EXPECT_LT(last, 0.7 * start.second);
  EXPECT_LT((totals().first - start.first).norm(), 1e-5);
  EXPECT_EQ(MissesOfAll(run), 0);
}

// Only their motors give them energy. The allowance is that of a rise of 1 mm.
TEST(LargeIslands, CartsThatJamAtOnePointMissNoSolveAndGainNoEnergy) {
  constexpr int kCount = 12;
  for (const double speed : {1.0, 3.0}) {
    std::string carts;
    for (int i = 0; i < kCount; ++i) {
      const double angle = 2 * kPi * i / kCount;
      const double radius = 2 + 0.1 * (i % 3);
      absl::SubstituteAndAppend(
          &carts, "{start: {x: $0, y: $1, heading_deg: $2}, commands: [{speed: $3}]}, ",
          radius * std::cos(angle), radius * std::sin(angle), 180 + 360.0 * i / kCount, speed);
    }
    TestRun run("{soil: {rigid: {friction: 0.8}}, rovers: [" + carts + "]}");
    const auto unearned = [&] {
      double sum = 0;
      for (const v1::RoverState& cart : run.state().rovers())
        sum += cart.energy() - cart.motor_energy();
      return sum;
    };
    double last = unearned();
    double highest = 0;
    run.Run(4, [&] {
      EXPECT_LT(unearned(), last + 1e-3 * kCount * kCartMass * kG);
      last = unearned();
      for (int i = 0; i < kCount; ++i) highest = std::max(highest, run.Position(i).z());
    });
    EXPECT_GT(highest, 0.25) << "none climbed";
    EXPECT_EQ(MissesOfAll(run), 0);
  }
}

}  // namespace
}  // namespace rodasolo::test
