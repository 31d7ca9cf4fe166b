// The step's contract: what a soil is asked, and what a failure or bad input leaves.
#include <gtest/gtest.h>

#include <cmath>
#include <stop_token>
#include <tuple>

#include "base/error.h"
#include "support/status.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

void AnswerAsSprings(const ContactQuery& query, std::vector<ContactResult>& contacts) {
  for (const WheelState& wheel : query.wheels) {
    if (wheel.ground)
      contacts.push_back({wheel.id, {0, 0, 5e3 * std::max(0.0, -wheel.ground->gap)}});
  }
}

TEST(Queries, EachStepsQueryCarriesEveryWheelAndWhatWasReallyApplied) {
  std::vector<QueryId> ids;
  std::vector<WheelState> seen;
  TestRun run(Cart("", "commands: [{torque: 0.001}]"),
              SoilOf([&](const ContactQuery& query, std::vector<ContactResult>& contacts) {
                EXPECT_EQ(query.dt, 1.0 / 60);
                ids.push_back(query.id);
                seen.assign(query.wheels.begin(), query.wheels.end());
                AnswerAsSprings(query, contacts);
                return absl::OkStatus();
              }));
  const v1::WheelReport before = run.Run(0.1).wheel(3);
  run.Step();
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
  TestRun run(Cart(), SoilOf(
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
  EXPECT_NEAR(run.Run(4).Position().z(), -1 + 0.23 - 3 * kG / 1000, 1e-5);
}

TEST(Failure, ABadAnswerIsNamedAndLeavesTheLastWholeStep) {
  // Each with the field and the wheel that its error names.
  const std::vector<std::tuple<ContactResult, std::string, std::string>> faults = {
      {{2, {0, 0, NAN}}, "force", "\"rl\""},
      {{.wheel_id = 0, .torque = Vec3(kInfinity, 0, 0)}, "torque", "\"fl\""},
      {{.wheel_id = 0, .normal = Vec3(0, 0, 2)}, "normal", "\"fl\""},
      {{.wheel_id = 0, .rigid = Ground{}}, "friction", "\"fl\""},
      {{.wheel_id = 9}, "wheel_id", "9"}};
  for (const auto& fault : faults) {
    TestRun run(Cart(),
                SoilOf([&](const ContactQuery& query, std::vector<ContactResult>& contacts) {
                  AnswerAsSprings(query, contacts);
                  if (query.id.step == 10) contacts.push_back(std::get<0>(fault));
                  return absl::OkStatus();
                }));
    const std::string before = run.Run(10.0 / 60).state().SerializeAsString();
    EXPECT_THAT(run.simulation().Step(),
                testing::AllOf(FailsWith("step 11"), FailsWith("under test"),
                               FailsWith(std::get<1>(fault)), FailsWith(std::get<2>(fault))));
    v1::SimulationState after;
    run.simulation().ReadState(&after);
    EXPECT_EQ(after.SerializeAsString(), before);
  }
}

TEST(Failure, AStepThatFailsInsideALandingResumesAtTheSameQueryWithTheSameBits) {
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
  TestRun flaky(Cart("", "start: {drop: 0.3}"), soil);
  int failures = 0;
  while (flaky.simulation().step() < 60) failures += flaky.simulation().Step().ok() ? 0 : 1;
  EXPECT_GT(failures, 0);
  EXPECT_TRUE(std::ranges::is_sorted(ids));
  EXPECT_EQ(flaky.state().SerializeAsString(), clean.state().SerializeAsString());
}

TEST(Failure, AStepOfVeryManySubstepsIsCancelledAtTheNextOneAndRolledBack) {
  constexpr double kMaxDt = 1e-7;  // s.
  static_assert(1.0 / 60 / kMaxDt > 100'000);
  std::stop_source stop;
  int queries = 0;
  const QueryLaw law = [&](const ContactQuery& query, std::vector<ContactResult>& contacts) {
    if (++queries == 1000) stop.request_stop();
    AnswerAsSprings(query, contacts);
    return absl::OkStatus();
  };
  TestRun run(Cart("", "start: {velocity: [1, 0, 0]}"), SoilOf(law, {.max_dt = kMaxDt}));
  const std::string before = run.state().SerializeAsString();
  EXPECT_THAT(run.simulation().Step(stop.get_token()), HasCode(absl::StatusCode::kCancelled));
  EXPECT_EQ(queries, 1000);
  v1::SimulationState after;
  run.simulation().ReadState(&after);
  EXPECT_EQ(after.SerializeAsString(), before);
}

TEST(Simulation, AResetRepeatsTheRunBitForBitInANewEpoch) {
  TestRun run(Cart("soil: {bekker: {}}, terrain: {generated: {size: 10, seed: 3}}",
                   "commands: [{speed: 0.3}, {time: 1, speed: 0.3, yaw_rate: 0.3}]"));
  const std::string first = run.Run(3).rover().SerializeAsString();
  run.Command("brake: 1");
  Must(run.simulation().Reset());
  EXPECT_EQ(run.Run(3).rover().SerializeAsString(), first);
  EXPECT_EQ(run.state().epoch(), 1);
  EXPECT_EQ(run.state().time(), 3);
}

TEST(Simulation, ACommandActsInItsOwnStepAndAClientsWinsOverTheScenarios) {
  TestRun run(Cart("", "commands: [{time: 0.1, torque: 0.2}, {time: 0.2, torque: 0.3}]"));
  EXPECT_EQ(run.Run(0.1).wheel(0).torque(), 0);
  EXPECT_NEAR(run.Step().wheel(0).torque(), 0.2, 1e-12);
  EXPECT_NEAR(run.Run(5.0 / 60).Command("torque: -0.1").Step().wheel(0).torque(), -0.1, 1e-12);
}

TEST(Simulation, ARoverStartsLevelWithTheGroundAndJustTouching) {
  TestRun run(Cart("terrain: {plane: {slope_deg: 25}}",
                   "start: {x: 3, y: 1, heading_deg: 40, velocity: [2, 0, 0]}"));
  const Vec3 normal(-std::sin(Radians(25)), 0, std::cos(Radians(25)));
  const Vec3 ahead = run.Orientation() * Vec3::UnitX();
  EXPECT_LT((run.Orientation() * Vec3::UnitZ() - normal).norm(), 1e-9);
  EXPECT_NEAR(Degrees(std::atan2(ahead.y(), ahead.x())), 40, 1e-9);
  EXPECT_EQ(run.Position().head<2>(), Vec2(3, 1));
  EXPECT_NEAR(run.Position().dot(normal), 0.23, 1e-9);
  EXPECT_LT((run.Velocity() - 2 * ahead).norm(), 1e-12);
}

TEST(Simulation, AChangeOfSoilKeepsTheRoverAndAFailedOneKeepsTheSoil) {
  TestRun run(Cart());
  const Vec3 before = run.Run(1).Position();
  v1::Soil soil;
  soil.mutable_bekker()->set_preset("cheese");
  EXPECT_THAT(run.simulation().SetSoil(soil, kNoLimits), FailsWith("soil.bekker.preset"));
  EXPECT_EQ(run.state().epoch(), 0);
  soil.mutable_bekker()->set_preset("dry_sand");
  Must(run.simulation().SetSoil(soil, kNoLimits));
  EXPECT_EQ(run.Position(), before);
  EXPECT_GT(run.Run(1).wheel(0).sinkage(), 0.003);
  EXPECT_EQ(run.state().epoch(), 1);
}

TEST(BadInput, ABadChangeOrCommandAmongGoodOnesChangesNothing) {
  TestRun run(Cart());
  google::protobuf::RepeatedPtrField<v1::RoverChange> changes;
  changes.Add()->mutable_chassis()->mutable_position()->set_z(5);
  changes.Add()->mutable_chassis()->mutable_orientation()->set_w(2);
  EXPECT_THAT(run.simulation().SetState(changes), FailsAtField("rovers[1].chassis.orientation"));
  google::protobuf::RepeatedPtrField<v1::RoverCommand> commands;
  commands.Add()->mutable_command()->set_speed(1);
  commands.Add()->set_rover("nobody");
  EXPECT_THAT(run.simulation().SetCommands(commands), FailsAtField("commands[1].rover"));
  EXPECT_EQ(run.Run(1).rover().SerializeAsString(),
            TestRun(Cart()).Run(1).rover().SerializeAsString());
}

}  // namespace
}  // namespace rodasolo::test
