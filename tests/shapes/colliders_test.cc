// A rover's colliders and belts against rigid things.

#include <gtest/gtest.h>

#include <cmath>

#include "shapes/readings.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

TEST(Colliders, AWheelMeetsAnotherRoversWheelWhateverTheirProbes) {
  for (const char* probe : {"cylinder", "sphere", "ray"}) {
    TestRun run(Substitute(R"({rovers: [
      {name: a, every_wheel: {probe: $0}, start: {x: -1}, commands: [{speed: 0.5}]},
      {name: b, every_wheel: {probe: $0}, start: {x: 1, y: 0.5}, commands: [{brake: 1}]}]})",
                           probe));
    while (run.rover().contacts().empty() && run.simulation().time() < 4) run.Step();
    // The hubs are then two radii apart.
    EXPECT_NEAR(run.Position().x(), 0.2, 0.005) << probe;
    const Vec3 force = ForceOn(run.rover().contacts(), "fl", "b/rr");
    EXPECT_LT(force.x(), 0);
    EXPECT_LT((force + ForceOn(run.rover(1).contacts(), "rr", "a/fl")).norm(), 1e-9);
  }
}

TEST(Colliders, EachShapeOnALinkBearsItsShareOfALandersWeight) {
  for (const char* shape :
       {"sphere: 0.05", "box: [0.1, 0.1, 0.1]", "cylinder: [0.05, 0.1]",
        "hull: {vertices: [0, 0, -0.05, 0.05, 0, 0.05, -0.05, 0.05, 0.05, -0.05, -0.05, 0.05]}"}) {
    std::string legs;
    for (const auto& [x, y] : {std::pair(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
      absl::StrAppend(&legs,
                      Substitute("{name: leg$0$1, joint: prismatic, position: [$0, $1, -0.5], "
                                 "mass: 1, stiffness: 2000, damping: 300, colliders: [{$2}]}, ",
                                 x, y, shape));
    }
    TestRun run(Substitute(
        "{rovers: [{preset: none, chassis: {mass: 40, size: [1, 1, 0.3]}, links: [$0]}]}", legs));
    run.Run(3);
    EXPECT_NEAR(ForceOn(run.rover().contacts(), "leg11", "terrain").z(), 11 * kG, 0.01) << shape;
    EXPECT_NEAR(run.Position().z(), 0.55 - 10 * kG / 2000, 1e-4) << shape;
  }
}

// The forearm is the chassis's grandchild, and the upper arm adjoins both.
TEST(Colliders, AnArmStopsOnItsOwnDeckAndPressesItWithItsServosTorque) {
  TestRun run(Cart("", R"(links: [
      {name: upper, position: [0, 0, 0.15], mass: 0.01, servo: {}, colliders: [{sphere: 0.12}]},
      {name: fore, parent: upper, position: [0, 0, 0.15], mass: 0.01, servo: {max_effort: 2, max_acceleration: 5},
       colliders: [{sphere: 0.02, position: [0.2, 0, 0]}]}],
    commands: [{brake: 1, joints: [{name: fore, position: 1.5}]}])"));
  run.Run(3);
  const double angle = std::asin((0.15 - 0.05 - 0.02) / 0.2);
  EXPECT_NEAR(run.rover().joints(1).position(), angle, 1e-3);
  const Vec3 force = ForceOn(run.rover().contacts(), "fore", "cart/chassis");
  EXPECT_NEAR(force.z() * 0.2 * std::cos(angle) + force.x() * 0.1, 2, 0.01);
  EXPECT_TRUE(ForceOn(run.rover().contacts(), "upper").isZero());
  // An inner force does not move the rover.
  EXPECT_NEAR(run.TotalLoad(), (kCartMass + 0.02) * kG, 0.01);
  EXPECT_LT(run.Velocity().norm(), 1e-4);
}

TEST(Colliders, AMistakeNamesItsField) {
  for (const auto& [collider, path] : {std::pair("{position: [0, 0, 0]}", "chassis.colliders[0]"),
                                       {"{name: fl, sphere: 0.1}", "chassis.colliders[0].name"},
                                       {"{hull: {vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0]}}",
                                        "chassis.colliders[0].hull"}}) {
    EXPECT_THAT(
        Create(Cart("", Substitute("chassis: {colliders: [$0]}", collider))).status().message(),
        testing::HasSubstr(path));
  }
}

// A bar that fits between two road wheels, which are 0.21 m apart.
TEST(Belts, ABarBetweenTwoRoadWheelsLiftsThemBoth) {
  TestRun run(
      "{terrain: {bodies: [{name: bar, box: [0.01, 2, 0.02], position: [0.105, 0, 0.01]}]}, "
      "rovers: [{preset: tracked, commands: [{brake: 1}]}]}");
  run.Run(3);
  for (const int wheel : {2, 4}) EXPECT_NEAR(run.wheel(wheel).hub().position().z(), 0.12, 2e-3);
  EXPECT_GT(ForceOn(run.rover().contacts(), "belt l2-l3", "bar").z(), 0.2 * 120 * kG);
  EXPECT_NEAR(run.TotalLoad(), 120 * kG, 1);
}

TEST(Belts, TwoTracksThatMeetHeadOnTouchOnlyAtTheirFrontWheels) {
  TestRun run(
      "{rovers: [{name: a, preset: tracked, commands: [{speed: 0.3}]}, {name: b, preset: tracked, "
      "start: {x: 1.2, heading_deg: 180}, commands: [{speed: 0.3}]}]}");
  run.Run(1);
  ASSERT_FALSE(run.rover().contacts().empty());
  for (const v1::ContactReport& contact : run.rover().contacts()) {
    EXPECT_THAT(contact.collider() + contact.other(), testing::AnyOf("l1b/r1", "r1b/l1"));
  }
}

TEST(Belts, ATrackCrossesABarAtItsBeltsSpeed) {
  TestRun run(
      "{terrain: {bodies: [{name: bar, box: [0.04, 2, 0.06], position: [1, 0, 0.03]}]}, rovers: "
      "[{preset: tracked, commands: [{speed: 0.3}]}]}");
  double slowest = kInfinity;
  run.Run(2.5).Run(1.5, [&] { slowest = std::min(slowest, run.Velocity().x()); });
  EXPECT_GT(slowest, 0.24);
  EXPECT_NEAR(run.Run(3).Position().x(), 0.3 * 7, 0.06);
}

}  // namespace
}  // namespace rodasolo::test
