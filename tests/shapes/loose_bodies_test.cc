// Loose bodies on rigid ground.

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "io/snapshot/snapshot.h"
#include "shapes/readings.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;
using testing::HasSubstr;

std::string Stack(int count) {
  std::string boxes;
  for (int i = 0; i < count; ++i) {
    absl::StrAppend(
        &boxes,
        Substitute(
            "{box: [0.2, 0.2, 0.2], position: [$0, 0, $1], rotation_deg: [0, 0, $2], mass: 2}, ",
            0.01 * (i % 2), 0.1 + 0.2 * i, 10 * (i / 2)));
  }
  return boxes;
}

TEST(LooseBodies, AStackOfFiveBoxesStandsForAMinuteAndSleeps) {
  TestRun run(Loose(Stack(5)));
  run.Run(60);
  for (int i = 0; i < 5; ++i) {
    EXPECT_LT((BodyPosition(run, i) - Vec3(0.01 * (i % 2), 0, 0.1 + 0.2 * i)).norm(), 1e-5) << i;
    EXPECT_TRUE(run.state().bodies(i).asleep());
  }
  EXPECT_NEAR(ForceOn(run.state().bodies(0).contacts(), "bodies[0]", "terrain").z(), 10 * kG, 0.01);
  EXPECT_NEAR(ForceOn(run.state().bodies(0).contacts(), "bodies[0]", "bodies[1]").z(), -8 * kG,
              0.01);
}

TEST(LooseBodies, AStackAlsoStandsWhileARoverBesideItKeepsItAwake) {
  TestRun run(
      Cart("terrain: {bodies: [" + Stack(5) + "]}", "start: {x: -0.56}, commands: [{brake: 1}]"));
  run.Run(60);
  EXPECT_FALSE(run.state().bodies(4).asleep());
  EXPECT_LT((BodyPosition(run, 4) - Vec3(0, 0, 0.9)).norm(), 1e-5);
  EXPECT_EQ(run.rover().solver_misses(), 0);
}

// a = g sin α / (1 + I / m r²).
TEST(LooseBodies, ABallRollsDownAtFiveSeventhsOfGSinAlphaAndACylinderAtTwoThirds) {
  for (const auto& [shape, share] : {std::pair("sphere: 0.1", 5.0 / 7),
                                     {"cylinder: [0.1, 0.3], rotation_deg: [90, 0, 0]", 2.0 / 3}}) {
    for (const double slope : {2.0, 10.0, 30.0}) {
      TestRun run(Loose(
          Substitute("{$0, position: [0, 0, $1], mass: 8}", shape, 0.1 / std::cos(Radians(slope))),
          "", Substitute("plane: {slope_deg: $0}", slope)));
      run.Run(2);
      const double expected = 2 * share * kG * std::sin(Radians(slope));
      EXPECT_NEAR(BodyVelocity(run).norm(), expected, 0.01 * expected) << shape << slope;
    }
  }
}

TEST(LooseBodies, ABoxSlidesWithTheLowerOfItsOwnFrictionAndTheGrounds) {
  for (const auto& [own, ground] : {std::pair(0.2, 0.9), {0.9, 0.2}}) {
    TestRun run(Loose(Substitute("{box: [0.3, 0.3, 0.1], position: [0, 0, 0.05], mass: 3, "
                                 "friction: $0, velocity: [2, 0, 0]}",
                                 own),
                      Substitute("soil: {rigid: {friction: $0}}", ground)));
    run.Run(2);
    EXPECT_NEAR(BodyPosition(run).x(), 2 * 2 / (2 * 0.2 * kG), 2.0 / 60);
  }
}

TEST(LooseBodies, CollisionsInSpaceKeepMomentumAndGainNoEnergy) {
  struct Solid {
    const char* shape;
    Vec3 inertia;  // For each kg.
  };
  const std::array<Solid, 3> solids = {{{"sphere: 0.15", Vec3::Constant(0.009)},
                                        {"box: [0.3, 0.2, 0.1]", Vec3(0.05, 0.1, 0.13) / 12},
                                        {"cylinder: [0.1, 0.3]", {0.01, 0.01, 0.005}}}};
  std::mt19937 random(1);
  const auto unit = [&] { return static_cast<double>(random()) / 0x1p31 - 1; };
  for (int trial = 0; trial < 90; ++trial) {
    const std::array kinds = {trial % 3, trial / 3 % 3};
    const std::array masses = {LogUniform(random, 0.1, 100), LogUniform(random, 0.1, 100)};
    std::string bodies;
    for (int i = 0; i < 2; ++i) {
      const std::array r = {unit(), unit(), unit(), unit(), unit(), unit()};
      absl::StrAppend(&bodies,
                      Substitute("{$0, mass: $1, position: [$2, $3, 5], rotation_deg: [$4, $5, 0], "
                                 "velocity: [$6, 0, 0], angular_velocity: [$7, 0, $8]}, ",
                                 solids[kinds[i]].shape, masses[i], i - 0.5, 0.04 * r[0], 90 * r[1],
                                 90 * r[2], (1 - 2 * i) * (2 + r[3]), 3 * r[4], 3 * r[5]));
    }
    TestRun run(Loose(bodies, "gravity: 0"));
    struct Totals {
      Vec3 momentum = Vec3::Zero();
      Vec3 angular = Vec3::Zero();
      double energy = 0;
    };
    const auto totals = [&] {
      Totals sum;
      for (int i = 0; i < 2; ++i) {
        const Quat turn = FromProto(run.state().bodies(i).motion().orientation());
        const Vec3 spin =
            masses[i] *
            (turn * solids[kinds[i]].inertia.cwiseProduct(turn.inverse() * BodySpin(run, i)));
        const Vec3 momentum = masses[i] * BodyVelocity(run, i);
        sum.momentum += momentum;
        sum.angular += spin + (BodyPosition(run, i) - Vec3(0, 0, 5)).cross(momentum);
        sum.energy += (momentum.dot(BodyVelocity(run, i)) + spin.dot(BodySpin(run, i))) / 2;
      }
      return sum;
    };
    const Totals start = totals();
    const double scale = masses[0] + masses[1];
    run.Run(0.7, [&] { EXPECT_LT(totals().energy, (1 + 1e-4) * start.energy) << trial; });
    EXPECT_LT(totals().energy, 0.9999 * start.energy) << "they missed in trial " << trial;
    EXPECT_LT((totals().momentum - start.momentum).norm(), 1e-5 * scale) << trial;
    EXPECT_LT((totals().angular - start.angular).norm(), 0.01 * scale) << trial;
  }
}

TEST(LooseBodies, ACartWakesABoxAndPushesItAgainstItsFriction) {
  TestRun run(
      Cart("terrain: {bodies: [{name: crate, box: [0.4, 0.3, 0.3], position: [1.5, 0, 0.15], mass: "
           "5, friction: 0.3}]}",
           "chassis: {friction: 0}, commands: [{brake: 1}, {time: 1, speed: 0.4}]"));
  run.Run(1);
  EXPECT_TRUE(run.state().bodies(0).asleep());
  run.Run(5);
  EXPECT_NEAR(BodyVelocity(run).x(), 0.4, 0.005);
  EXPECT_NEAR(ForceOn(run.rover().contacts(), "chassis", "crate").x(), -0.3 * 5 * kG, 0.05);
  EXPECT_NEAR(ForceOn(run.state().bodies(0).contacts(), "crate", "cart/chassis").x(), 0.3 * 5 * kG,
              0.05);
}

TEST(LooseBodies, ACartCarriesABoxOnItsDeck) {
  TestRun run(Cart("terrain: {bodies: [{box: [0.2, 0.2, 0.1], position: [0, 0, 0.331], mass: 6}]}",
                   "commands: [{brake: 1}, {time: 1, torque: 0.3}, {time: 2, speed: 0.6}]"));
  run.Run(5);
  EXPECT_GT(run.Position().x(), 2);
  EXPECT_NEAR(BodyPosition(run).x(), run.Position().x(), 0.01);
  EXPECT_NEAR(run.TotalLoad(), (kCartMass + 6) * kG, 0.1);
}

TEST(LooseBodies, ABodyFallsWhenTheOneThatItSleepsOnIsKnockedAway) {
  TestRun run(
      Loose("{box: [0.2, 0.2, 0.2], position: [0, 0, 0.1], mass: 1, friction: 0}, "
            "{box: [0.2, 0.2, 0.2], position: [0, 0, 0.3], mass: 1}, "
            "{box: [0.1, 0.1, 0.1], position: [-1.5, 0, 0.1], velocity: [1, 0, 0]}"));
  run.Run(1);
  EXPECT_TRUE(run.state().bodies(1).asleep());
  run.Run(2);
  EXPECT_LT(BodyPosition(run, 1).z(), 0.15);
}

TEST(LooseBodies, ASnapshotResumesWithTheSameBitsWhetherTheySleepOrMove) {
  for (const char* soil : {"rigid", "bekker"}) {
    TestRun run(
        Substitute("{soil: {$0: {}}, terrain: {rocks: {count: 30, size: [4, 2], center: [3, 0], "
                   "diameter: 0.3, "
                   "clear_radius: 1, loose: true}}, rovers: [{commands: [{speed: 0.8}]}]}",
                   soil));
    run.Run(2.5);
    const Snapshot snapshot = Must(run.simulation().TakeSnapshot());
    run.Run(2);
    const std::unique_ptr<Simulation> resumed =
        Must(Simulation::Resume(snapshot, BuiltinSoils(), "resumed", ResourceLimits::Unlimited()));
    while (resumed->step() < run.simulation().step()) Must(resumed->Step());
    EXPECT_EQ(resumed->StateHash(), run.simulation().StateHash()) << soil;
    const uint64_t hash = run.simulation().StateHash();
    Must(run.simulation().Reset());
    EXPECT_EQ(run.Run(4.5).simulation().StateHash(), hash) << soil;
  }
}

TEST(LooseBodies, AHeightScanSeesThemWhereTheyAre) {
  TestRun run(Cart("terrain: {bodies: [{box: [0.3, 0.3, 0.2], position: [1, 0, 1], mass: 1}]}",
                   "height_scan: {columns: 3, rows: 1, spacing: 1}"));
  run.Run(2);
  EXPECT_NEAR(run.rover().height_scan(2) - run.rover().height_scan(0), 0.2, 1e-4);
}

TEST(LooseBodies, OneThatFallsOffTheTerrainStops) {
  TestRun run(
      "{terrain: {generated: {size: 6, craters: 0, relief: 0}, bodies: [{sphere: 0.1, position: "
      "[2, 0, 0.1], mass: 1, velocity: [3, 0, 0]}]}}");
  run.Run(4);
  EXPECT_TRUE(run.state().bodies(0).out_of_bounds());
  EXPECT_GT(BodyPosition(run).z(), -3);
}

TEST(Starts, AStartInsideAnObstacleIsAnErrorThatNamesIt) {
  for (const char* body :
       {"box: [0.1, 0.1, 2], position: [0.1, 0, 1]", "box: [0.2, 4, 3], position: [0.3, 0, 1.5]",
        "cylinder: [0.05, 2], position: [0, 0.1, 1]",
        "sphere: 0.1, position: [0, 0, 0.2], mass: 1"}) {
    const absl::Status status =
        Create(Cart(Substitute("terrain: {bodies: [{name: pillar, $0}]}", body))).status();
    EXPECT_THAT(status.message(), testing::AllOf(HasSubstr("rovers[0].start"), HasSubstr("pillar")))
        << body;
  }
  for (const char* mass : {"", "mass: 1"}) {
    const absl::Status status =
        Create(Loose(Substitute("{sphere: 0.1, position: [0, 0, 0.1], mass: 1}, {name: pillar, "
                                "box: [1, 1, 1], position: [0, 0, 0.5], $0}",
                                mass)))
            .status();
    EXPECT_THAT(status.message(),
                testing::AllOf(HasSubstr("terrain.bodies[0].position"), HasSubstr("pillar")));
  }
}

}  // namespace
}  // namespace rodasolo::test
