// Each rover takes its own substeps, where the soil accepts partial queries.
#include <gtest/gtest.h>

#include <map>

#include "sim/substep_schedule.h"
#include "sim/wong_reece.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

// The first rover barely moves. The others, far away, land and then start one after another.
std::string Staggered(int others, const std::string& world = "rate: 60") {
  std::string rovers = "{preset: cart, commands: [{torque: 0.85}]}";
  for (int i = 1; i <= others; ++i) {
    rovers +=
        Substitute(", {preset: cart, start: {y: $0, drop: $1}, commands: [{time: $2, torque: 1}]}",
                   10 * i, 0.1 * i, 0.3 * i);
  }
  return Substitute("{$0, rovers: [$1]}", world, rovers);
}

TEST(Independence, OtherRoversChangeNoBitOfARoversRun) {
  const SoilFactory stateless = WongReeceSoil({}, {.memory = SoilMemory::kStateless});
  for (const char* world : {"soil: {bekker: {}}", "soil: {bekker: {}}, solver: {attempts: 3}"}) {
    for (const SoilFactory& soil : {BuiltinSoils(), stateless}) {
      TestRun alone(Staggered(0, world), soil);
      TestRun among(Staggered(6, world), soil);
      EXPECT_EQ(among.Run(3).Position(), alone.Run(3).Position()) << world;
      EXPECT_EQ(among.rover().coupling().substeps(), alone.rover().coupling().substeps());
      EXPECT_GT(alone.rover().distance(), 0.01);
    }
  }
}

TEST(PartialQueries, GiveEachWheelAWholeStepAndGoOnlyToASoilThatTakesThem) {
  for (const bool declared : {true, false}) {
    std::vector<QueryId> ids;
    std::map<uint32_t, double> times;
    int partial = 0;
    TestRun run(Staggered(3), SoilOf(
                                  [&](const ContactQuery& query, std::vector<ContactResult>& out) {
                                    ids.push_back(query.id);
                                    partial += query.wheels.size() < 16 ? 1 : 0;
                                    for (const WheelState& wheel : query.wheels)
                                      times[wheel.id] += query.dt;
                                    AnswerAsWongReece(query, out);
                                    return absl::OkStatus();
                                  },
                                  {.partial_queries = declared}));
    run.Run(1.5, [&] {
      for (const auto& [id, time] : times) ASSERT_NEAR(time, run.state().time(), 1e-12) << id;
    });
    EXPECT_EQ(partial > 0, declared);
    EXPECT_EQ(std::ranges::adjacent_find(ids, std::greater_equal()), ids.end());
  }
}

TEST(PartialQueries, AStepThatFailsBetweenThemResumesWithTheSameBits) {
  const auto soil = [](int every) {
    return SoilOf(
        [every, count = std::make_shared<int>(0)](const ContactQuery& query,
                                                  std::vector<ContactResult>& out) {
          AnswerAsWongReece(query, out);
          return ++*count % every == 0 ? absl::UnavailableError("failed") : absl::OkStatus();
        },
        {.memory = SoilMemory::kStateless});
  };
  TestRun clean(Staggered(3), soil(1'000'000));
  TestRun flaky(Staggered(3), soil(7));
  int failures = 0;
  while (flaky.simulation().step() < 90) failures += flaky.simulation().Step().ok() ? 0 : 1;
  EXPECT_GT(failures, 50);
  EXPECT_EQ(flaky.state().SerializeAsString(), clean.Run(1.5).state().SerializeAsString());
}

TEST(PartialQueries, RoversThatTouchShareTheirSubsteps) {
  TestRun run(R"(
soil: {bekker: {}}
rovers:
  - {preset: cart, chassis: {size: [0.9, 0.4, 0.1]}, commands: [{torque: 1.5}]}
  - {preset: cart, chassis: {size: [0.9, 0.4, 0.1]}, start: {x: 1.1}}
  - {preset: cart, start: {y: 20, drop: 0.3}}
)");
  double closest = kInfinity;
  run.Run(4, [&] { closest = std::min(closest, run.Position(1).x() - run.Position(0).x()); });
  const double length = run.simulation().scenario().rovers(0).chassis().size().x();
  EXPECT_GT(closest, length - 0.005);
  EXPECT_GT(run.Position(1).x(), 1.12);
}

TEST(SubstepSchedule, AnyNumberOfRoversShareAtMost63QueriesAndEachFillsTheStep) {
  constexpr int kRovers = 200;
  SubstepSchedule schedule(kRovers);
  std::vector<double> times(kRovers);
  int queries = 0;
  std::vector<int> all(kRovers);
  std::iota(all.begin(), all.end(), 0);
  for (schedule.Start(1, 1, all); !schedule.due().empty(); schedule.Advance(), ++queries) {
    for (const int rover : schedule.due()) schedule.Limit(rover, 1.0 / (1 + rover % 40));
    schedule.Choose();
    for (const int rover : schedule.chosen()) {
      EXPECT_EQ(times[rover], schedule.Elapsed());
      EXPECT_LE(schedule.Length(), std::max(1.0 / 32, 1.0 / (1 + rover % 40)));
      times[rover] += schedule.Length();
    }
  }
  EXPECT_EQ(queries, 63);
  EXPECT_THAT(times, testing::Each(1));
}

}  // namespace
}  // namespace rodasolo::test
