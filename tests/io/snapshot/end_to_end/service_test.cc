// Snapshots and recordings, through a real server.
#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <future>
#include <thread>

#include "io/snapshot/bytes.h"
#include "net/served.h"
#include "service/saving/recording_queue.h"
#include "support/files.h"

namespace rodasolo::test {
namespace {

using testing::HasSubstr;
using Saving = Served;

const std::string kOverCraters = std::string(kSand) + R"(
terrain: {generated: {seed: 3, size: 12, craters: 3}}
rovers: [{preset: cart, start: {drop: 0.05}, commands: [{time: 0.5, speed: 0.5, yaw_rate: 1.5}]}]
)";

std::string ReplayOf(const std::string& path) {
  Process replay("rodasolo", {"replay", path});
  EXPECT_EQ(replay.Wait(), 0) << replay.err();
  return replay.out() + replay.err();
}

TEST_F(Saving, TenRunsHaveTheSameBitsAfterAResetAPauseOrARestoreWatchedOrNotAloneOrEightAtOnce) {
  constexpr uint32_t kSteps = 240;
  RemoteSimulation alone = Create(kOverCraters);
  const std::string start = Must(alone.TakeSnapshot()).snapshot();
  Must(alone.Step(kSteps));
  const std::string bits = Bits(alone);
  Must(alone.Reset());
  Must(alone.Step(kSteps));
  EXPECT_TRUE(Bits(alone) == bits);

  std::vector<std::future<std::string>> runs;
  runs.reserve(8);
  for (int i = 0; i < 8; ++i) {
    runs.push_back(std::async(std::launch::async, [&, i] {
      RemoteSimulation run =
          i % 2 == 0 ? Create(kOverCraters) : Must(client_.CreateFromSnapshot(start));
      const std::jthread viewer([watched = run, i](const std::stop_token& stop) {
        EXPECT_TRUE(i >= 4 || watched.Watch([](const auto&) { return true; }, 1000, stop).ok());
      });
      const std::string early = Must(run.TakeSnapshot()).snapshot();
      Must(run.Step(10 + i));
      if (i % 3 == 0) Must(run.Restore(early));
      Must(run.SetPacing(Proto<v1::Pacing>("speed: 0.1")));
      Must(run.SetPacing(Proto<v1::Pacing>("paused: true")));
      Must(run.Step(kSteps - static_cast<uint32_t>(run.state().step())));
      return Bits(run);
    }));
  }
  for (auto& run : runs) EXPECT_TRUE(run.get() == bits);
}

TEST_F(Saving, ASnapshotOutlivesItsSimulationAndTravelsToAnotherServerWithALargeTerrain) {
  // Its 5 MB of heights are more than one message may hold.
  RemoteSimulation first =
      Create(std::string(kSand) + "terrain: {generated: {size: 80, craters: 0}}");
  Must(first.Step(50, Proto<v1::Command>("speed: 0.3")));
  const v1::SnapshotInfo info = Must(first.TakeSnapshot("before the dune"));
  Must(first.Step(50));
  Must(first.Delete());
  const std::string path = WriteTempFile("travels.snap", "an earlier one");
  EXPECT_THAT(client_.DownloadSnapshot("snap-0", path), FailsAs(Code::kNotFound, "ListSnapshots"));
  EXPECT_EQ(ReadFile(path), "an earlier one");
  Must(client_.DownloadSnapshot(info.snapshot(), path));
  EXPECT_EQ(Must(client_.ListSnapshots()).size(), 1);
  Must(client_.DeleteSnapshot(info.snapshot()));
  EXPECT_THAT(Must(client_.ListSnapshots()), testing::IsEmpty());

  const Process server("rodasolo", {"serve", "--listen", kAnyPort});
  const Client other = Must(Client::Connect(server.Address()));
  EXPECT_THAT(other.UploadSnapshot(WriteTempFile("cut.snap", ReadFile(path).substr(0, 3'000'000))),
              FailsAs(Code::kInvalidArgument, "cut.snap"));
  const v1::SnapshotInfo uploaded = Must(other.UploadSnapshot(path));
  EXPECT_EQ(uploaded.name(), "before the dune");
  EXPECT_EQ(uploaded.step(), 50);
  EXPECT_EQ(uploaded.soil(), "bekker");
  EXPECT_THAT(uploaded.rovers(), testing::ElementsAre("cart"));
  RemoteSimulation second = Must(other.CreateFromSnapshot(uploaded.snapshot()));
  EXPECT_THAT(second.warnings(), testing::IsEmpty());
  Must(second.Step(50));
  EXPECT_TRUE(Bits(second) == Bits(first));
}

TEST_F(Saving, ARestoreBringsBackItsSoilAndRecoversASolverThatLostItsState) {
  ScriptedSolver solver(SoilMemory::kForwardOnly);
  RemoteSimulation simulation = Create();
  Must(simulation.SetSoil(solver.Yaml()));
  Must(simulation.Step(20));
  const std::string snapshot = Must(simulation.TakeSnapshot()).snapshot();
  Must(simulation.Step(20));
  const std::string bits = Bits(simulation);
  const auto expect_the_same_again = [&](const std::optional<v1::RemoteSoil>& where) {
    const uint64_t epoch = simulation.state().epoch();
    Must(simulation.Restore(snapshot, where));
    EXPECT_EQ(simulation.state().epoch(), epoch + 1);
    EXPECT_THAT(simulation.info().soil(), HasSubstr(where ? where->address() : solver.address()));
    Must(simulation.Step(20));
    EXPECT_TRUE(Bits(simulation) == bits);
  };
  expect_the_same_again(std::nullopt);

  solver.Stop();
  solver.Start();
  ASSERT_TRUE(Eventually([&] { return absl::IsDataLoss(simulation.Step()); }));
  expect_the_same_again(std::nullopt);

  Must(simulation.SetSoil(kSand));
  const ReservedPort nobody;
  EXPECT_THAT(
      simulation.Restore(snapshot, Proto<v1::RemoteSoil>("connect_timeout: 0.05 address: '" +
                                                         nobody.address() + "'")),
      FailsAs(Code::kUnavailable, nobody.address()));
  Must(simulation.Step());
  EXPECT_EQ(simulation.state().step(), 41);
  EXPECT_EQ(simulation.info().soil(), "bekker");
  const ScriptedSolver moved(SoilMemory::kForwardOnly);
  expect_the_same_again(Proto<v1::RemoteSoil>("address: '" + moved.address() + "'"));
  Must(simulation.Delete());
}

TEST_F(Saving, ARestoredCommandOfAClientThatHasGoneLapsesToABrake) {
  RemoteSimulation first = Create();
  Must(first.Step(30, Proto<v1::Command>("speed: 0.5")));
  v1::CreateSimulationRequest request =
      Proto<v1::CreateSimulationRequest>("pacing {speed: 20 command_timeout: 0.01}");
  request.set_snapshot(Must(first.TakeSnapshot()).snapshot());
  RemoteSimulation second = Must(client_.Create(request));
  EXPECT_NEAR(RoverOf(second).chassis().linear_velocity().x(), 0.5, 0.01);
  EXPECT_TRUE(Eventually([&] {
    Must(second.Refresh());
    return std::abs(RoverOf(second).chassis().linear_velocity().x()) < 1e-3;
  }));

  request.mutable_scenario()->set_text("{}");
  EXPECT_THAT(client_.Create(request), FailsAs(Code::kInvalidArgument, "snapshot"));
}

TEST_F(Saving, ARecordingHoldsAllThatClientsDidUntilItIsStoppedOrItsSimulationIsDeleted) {
  RemoteSimulation simulation = Create(kOverCraters);
  Must(simulation.Step(7));
  const std::string snapshot = Must(simulation.TakeSnapshot()).snapshot();
  const std::string early = WriteTempFile("early.rec", "");
  const std::string late = WriteTempFile("late.rec", "");
  EXPECT_THAT(simulation.Record(early + "/x"), FailsWith(early + "/x"));
  Recording stopped = Must(simulation.Record(early));
  Must(simulation.Step(20, Proto<v1::Command>("torque: 0.5")));
  Recording deleted = Must(simulation.Record(late));
  Must(simulation.SetState({Proto<v1::RoverChange>("chassis {linear_velocity {z: 1}}")}));
  Must(simulation.Step(30));
  Must(stopped.Stop());
  Must(simulation.SetSoil("soil: {rigid: {}}"));
  Must(simulation.Step(5));
  Must(simulation.Reset());
  Must(simulation.Step(5));
  Must(simulation.Restore(snapshot));
  Must(simulation.Step(5));
  Must(simulation.Delete());
  Must(deleted.Stop());
  EXPECT_THAT(ReplayOf(early), testing::EndsWith("all 50 steps have the bits of the recording\n"));
  EXPECT_THAT(ReplayOf(late), testing::EndsWith("all 45 steps have the bits of the recording\n"));
  EXPECT_THAT(simulation.Record(late), FailsAs(Code::kNotFound, ""));
}

TEST_F(Saving, ARecordingThatCannotBeWrittenEndsTheStepUnderWay) {
  RemoteSimulation simulation = Create();
  // A pipe whose reader leaves once it has the start.
  const std::string pipe = WriteTempFile("mark", "").parent_path() / "pipe.rec";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const auto earlier = std::signal(SIGPIPE, SIG_IGN);
  const std::jthread reader([&] { std::ifstream(pipe).ignore(1 << 20); });
  Recording recording = Must(simulation.Record(pipe));
  EXPECT_THAT(simulation.Step(10'000'000), FailsWith("pipe.rec"));
  const uint64_t reached = simulation.state().step();
  EXPECT_LT(reached, 10'000'000);
  Must(simulation.Step());
  EXPECT_EQ(simulation.state().step(), reached + 1);
  EXPECT_THAT(recording.Stop(), FailsWith("cut short"));
  std::signal(SIGPIPE, earlier);
}

TEST(RecordingQueue, PacedReadersShareOneBudgetAndTheFurthestBehindIsDropped) {
  RecordingLimits limits{.window = 10, .max_backlog = 1000, .max_total_backlog = 1000};
  RecordingQueue far(limits);
  RecordingQueue near(limits);
  far.Add(std::string(900, 'f'), false);
  near.Add(std::string(200, 'n'), false);
  EXPECT_TRUE(Must(far.IsBehind(/*paced=*/false)));
  EXPECT_FALSE(Must(near.IsBehind(/*paced=*/true)));
  EXPECT_THAT(far.IsBehind(/*paced=*/true), FailsAs(Code::kResourceExhausted, "behind"));
  EXPECT_EQ(limits.total_backlog, 200);
  EXPECT_FALSE(far.Add("more", false));

  std::string read;
  const ByteSink keep = [&](std::string_view more) {
    read += more;
    return absl::OkStatus();
  };
  near.Add("end", true);
  EXPECT_THAT(far.Drain({}, keep), FailsAs(Code::kResourceExhausted, "behind"));
  Must(near.Drain({}, keep));
  EXPECT_EQ(read, std::string(200, 'n') + "end");
  EXPECT_EQ(limits.total_backlog, 0);
}

}  // namespace
}  // namespace rodasolo::test
