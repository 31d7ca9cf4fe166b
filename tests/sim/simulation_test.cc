// The step's contract: what a soil is asked, what a failure leaves, and what bad input is told.
#include <gtest/gtest.h>

#include <cmath>

#include "base/error.h"
#include "support/status.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

void AnswerAsSprings(const ContactQuery& query, std::vector<ContactResult>& contacts) {
  for (const WheelState& wheel : query.wheels) {
    if (wheel.ground)
      contacts.push_back({wheel.id, {0, 0, 5e3 * std::max(0.0, -wheel.ground->gap)}});
  }
}

TEST(Queries, OneAStepCarriesEveryWheelAndWhatWasReallyApplied) {
  std::vector<QueryId> ids;
  std::vector<WheelState> seen;
  TestRun trial(Cart("", "commands: [{torque: 0.001}]"),
                SoilOf([&](const ContactQuery& query, std::vector<ContactResult>& contacts) {
                  EXPECT_EQ(query.dt, 1.0 / 60);
                  ids.push_back(query.id);
                  seen.assign(query.wheels.begin(), query.wheels.end());
                  AnswerAsSprings(query, contacts);
                  return absl::OkStatus();
                }));
  const v1::WheelReport before = trial.Run(0.1).wheel(3);
  trial.Step();
  ASSERT_EQ(ids.size(), 7);
  for (uint64_t step = 0; step < ids.size(); ++step) EXPECT_EQ(ids[step], (QueryId{0, step}));
  ASSERT_EQ(seen.size(), 4);
  EXPECT_EQ(seen[3].position, FromProto(before.hub().position()));
  EXPECT_LT((seen[3].applied.force - FromProto(before.applied().force())).norm(), 1e-12);
  EXPECT_NEAR(seen[3].drive_torque, 0.001, 1e-15);
  EXPECT_NEAR(seen[3].carried_mass, 3, 1e-12);
  EXPECT_NEAR(seen[3].ground->gap, seen[3].position.z() - kCartRadius, 1e-5);
}

TEST(Queries, ASoilsLargestStepIsHonouredAsAFinerRateWould) {
  double longest = 0;
  const QueryLaw law = [&](const ContactQuery& query, std::vector<ContactResult>& contacts) {
    longest = std::max(longest, query.dt);
    AnswerAsSprings(query, contacts);
    return absl::OkStatus();
  };
  TestRun split(Cart(), SoilOf(law, {.max_dt = 0.005}));
  TestRun fine(Cart("rate: 240"), SoilOf(law));
  EXPECT_NEAR(split.Run(0.2).Position().z(), fine.Run(0.2).Position().z(), 1e-9);
  EXPECT_NEAR(longest, 1.0 / 240, 1e-12);
  EXPECT_EQ(split.state().step(), 12);
}

TEST(Queries, ASoilThatOwnsTheGeometryGetsNoGroundAndCarriesTheRover) {
  TestRun trial(Cart(),
                SoilOf(
                    [](const ContactQuery& query, std::vector<ContactResult>& contacts) {
                      for (const WheelState& wheel : query.wheels) {
                        EXPECT_FALSE(wheel.ground);
                        const Vec3& hub = wheel.position;
                        contacts.push_back({.wheel_id = wheel.id,
                                            .rigid = Ground{.point = {hub.x(), hub.y(), -1},
                                                            .gap = hub.z() - wheel.radius + 1,
                                                            .friction = 1}});
                      }
                      return absl::OkStatus();
                    },
                    {.owns_geometry = true}));
  EXPECT_NEAR(trial.Run(4).Position().z(), -1 + 0.23 - 3 * kG / 1000, 1e-5);
}

TEST(Failure, ABadAnswerIsNamedAndLeavesTheLastWholeStep) {
  const std::vector<std::pair<ContactResult, std::string>> faults = {
      {{2, {0, 0, NAN}},
       "step 11: soil under test returned a NaN force for wheel \"rl\"; the simulation is still at "
       "step 10"},
      {{.wheel_id = 0, .torque = Vec3(kInfinity, 0, 0)}, "an infinite torque for wheel \"fl\""},
      {{.wheel_id = 0, .normal = Vec3(0, 0, 2)}, "a normal of length 2"},
      {{.wheel_id = 0, .rigid = Ground{}}, "a rigid contact with no friction"},
      {{.wheel_id = 9}, "wheel_id 9, which is not in the query"}};
  for (const auto& fault : faults) {
    TestRun trial(Cart(),
                  SoilOf([&](const ContactQuery& query, std::vector<ContactResult>& contacts) {
                    AnswerAsSprings(query, contacts);
                    if (query.id.step == 10) contacts.push_back(fault.first);
                    return absl::OkStatus();
                  }));
    const std::string before = trial.Run(10.0 / 60).state().SerializeAsString();
    EXPECT_THAT(trial.simulation().Step(), FailsWith(fault.second));
    v1::SimulationState after;
    trial.simulation().ReadState(&after);
    EXPECT_EQ(after.SerializeAsString(), before);
  }
}

TEST(Failure, AStepThatFailsInsideALandingGoesOnFromTheSameQueryToTheSameBits) {
  std::vector<QueryId> ids;
  bool fails = false;
  const SoilFactory soil =
      SoilOf([&](const ContactQuery& query, std::vector<ContactResult>& contacts) {
        const bool repeat = !ids.empty() && ids.back() == query.id;
        ids.push_back(query.id);
        AnswerAsSprings(query, contacts);
        return fails && query.id.substep == 2 && !repeat ? absl::UnavailableError("failed")
                                                         : absl::OkStatus();
      });
  TestRun clean(Cart("", "start: {drop: 0.3}"), soil);
  clean.Run(1);
  ids.clear();
  fails = true;
  TestRun shaky(Cart("", "start: {drop: 0.3}"), soil);
  int failures = 0;
  while (shaky.simulation().step() < 60) failures += shaky.simulation().Step().ok() ? 0 : 1;
  EXPECT_GT(failures, 0);
  EXPECT_TRUE(std::ranges::is_sorted(ids));
  EXPECT_EQ(shaky.state().SerializeAsString(), clean.state().SerializeAsString());
}

TEST(Simulation, AResetRepeatsTheRunBitForBitInANewEpoch) {
  TestRun trial(Cart("soil: {bekker: {}}, terrain: {generated: {size: 10, seed: 3}}",
                     "commands: [{speed: 0.3}, {time: 1, speed: 0.3, yaw_rate: 0.3}]"));
  const std::string first = trial.Run(3).rover().SerializeAsString();
  trial.Command("brake: 1");
  Must(trial.simulation().Reset());
  EXPECT_EQ(trial.Run(3).rover().SerializeAsString(), first);
  EXPECT_EQ(trial.state().epoch(), 1);
  EXPECT_EQ(trial.state().time(), 3);
}

TEST(Simulation, ACommandActsInItsOwnStepAndAClientsWinsOverTheScenarios) {
  TestRun trial(Cart("", "commands: [{time: 0.1, torque: 0.2}, {time: 0.2, torque: 0.3}]"));
  EXPECT_EQ(trial.Run(0.1).wheel(0).torque(), 0);
  EXPECT_NEAR(trial.Step().wheel(0).torque(), 0.2, 1e-12);
  EXPECT_NEAR(trial.Run(5.0 / 60).Command("torque: -0.1").Step().wheel(0).torque(), -0.1, 1e-12);
}

TEST(Simulation, ARoverStartsLevelWithTheGroundAndJustTouching) {
  TestRun trial(Cart("terrain: {plane: {slope_deg: 25}}",
                     "start: {x: 3, y: 1, heading_deg: 40, velocity: [2, 0, 0]}"));
  const Vec3 normal(-std::sin(Radians(25)), 0, std::cos(Radians(25)));
  const Vec3 ahead = trial.Orientation() * Vec3::UnitX();
  EXPECT_LT((trial.Orientation() * Vec3::UnitZ() - normal).norm(), 1e-9);
  EXPECT_NEAR(Degrees(std::atan2(ahead.y(), ahead.x())), 40, 1e-9);
  EXPECT_EQ(trial.Position().head<2>(), Vec2(3, 1));
  EXPECT_NEAR(trial.Position().dot(normal), 0.23, 1e-9);
  EXPECT_LT((trial.Velocity() - 2 * ahead).norm(), 1e-12);
}

TEST(Simulation, AChangeOfSoilKeepsTheRoverAndAFailedOneKeepsTheSoil) {
  TestRun trial(Cart());
  const Vec3 before = trial.Run(1).Position();
  v1::Soil soil;
  soil.mutable_bekker()->set_preset("cheese");
  EXPECT_THAT(trial.simulation().SetSoil(soil, kNoLimits), FailsWith("soil.bekker.preset"));
  EXPECT_EQ(trial.state().epoch(), 0);
  soil.mutable_bekker()->set_preset("dry_sand");
  Must(trial.simulation().SetSoil(soil, kNoLimits));
  EXPECT_EQ(trial.Position(), before);
  EXPECT_GT(trial.Run(1).wheel(0).sinkage(), 0.003);
  EXPECT_EQ(trial.state().epoch(), 1);
}

TEST(BadInput, ARoverThatCannotBeBuiltIsToldWhereAndHowToMendIt) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"links: [{name: a, parent: b}]", "trial.yaml:1: rovers[0].links[0].parent is \"b\""},
      {"links: [{name: a, lower: 1, upper: 0}]", "links[0].lower is 1; it must be at most upper"},
      {"links: [{name: a, axis: [0, 0, 0]}]", "links[0].axis is zero"},
      {"chassis: {inertia: [1, 0, 1]}", "chassis.inertia is no body's"},
      {"differentials: [{wheels: [fl, xx]}]", "it must name a wheel: fl, fr, rl, rr"},
      {"differentials: [{wheels: [fl, fl]}]", "in one differential only"},
      {"anti_roll_bars: [{wheels: [fl]}]", "must name two different wheels"},
      {"drive: ackermann", "drive needs wheels that steer"},
      {"every_wheel: {torque_curve: [[2, 1], [1, 0]]}",
       "each point's x must be above the one before"},
      {"commands: [{torque: 1, speed: 1}]", "commands[0] drives in two ways at once"},
      {"commands: [{time: 2}, {time: 1}]",
       "commands[1].time is 1; it must be after the one before"},
      {"commands: [{side_speed: 1}]", "side_speed needs every wheel"},
      {"commands: [{wheels: [{name: fl, steer_angle: 1}]}]", "give that wheel `steering`"}};
  for (const auto& [rover, message] : cases)
    EXPECT_THAT(Create(Cart("", rover)).status(), FailsWith(message));
  EXPECT_THAT(Create(Cart("terrain: {generated: {size: 4}}", "start: {x: 50}")).status(),
              FailsWith("start is at (50, 0), where there is no ground"));
  EXPECT_THAT(
      Create(Cart("terrain: {bodies: [{box: [1, 4, 2], position: [0.79, 0, 1]}]}")).status(),
      FailsWith("the rover is partly in a wall"));
}

TEST(BadInput, ABadChangeOrCommandAmongGoodOnesChangesNothing) {
  TestRun trial(Cart());
  google::protobuf::RepeatedPtrField<v1::RoverChange> changes;
  changes.Add()->mutable_chassis()->mutable_position()->set_z(5);
  changes.Add()->mutable_chassis()->mutable_orientation()->set_w(2);
  EXPECT_THAT(trial.simulation().SetState(changes),
              FailsWith("rovers[1].chassis.orientation has length 2"));
  google::protobuf::RepeatedPtrField<v1::RoverCommand> commands;
  commands.Add()->mutable_command()->set_speed(1);
  commands.Add()->set_rover("nobody");
  EXPECT_THAT(trial.simulation().SetCommands(commands),
              FailsWith("commands[1].rover is \"nobody\""));
  EXPECT_EQ(trial.Run(1).rover().SerializeAsString(),
            TestRun(Cart()).Run(1).rover().SerializeAsString());
}

}  // namespace
}  // namespace rodasolo::test
