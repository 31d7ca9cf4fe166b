// A server's handlers, called from many threads with no gRPC, so that ThreadSanitizer can judge
// them.
#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

#include "base/machine.h"
#include "io/builtin_soils/soils.h"
#include "net/boot.h"
#include "net/client_access.h"
#include "net/simulation_host.h"
#include "net/state_saver.h"
#include "support/files.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

constexpr const char* kDriveOnSand =
    "{soil: {bekker: {}}, rovers: [{commands: [{time: 0, speed: 0.4}]}]}";

constexpr auto kNoLog = [](const LogEvent& /*event*/) {};

class HostRig {
 public:
  explicit HostRig(const LimitSettings& settings = {}, const std::string& folder = "")
      : saver(folder.empty()
                  ? nullptr
                  : std::make_unique<StateSaver>(Must(StateFolder::Open(folder)), kNoLog)),
        limits(settings),
        access({}, limits),
        services{MakeBuiltinSoil, kNoLog, limits, access, counts, recordings, saver.get()},
        host(services) {
    Must(Boot(host).Run({}));
    host.Open();
  }

  absl::StatusOr<std::string> Create(const std::string& text = kDriveOnSand) {
    v1::CreateSimulationRequest request;
    request.mutable_scenario()->set_text(text);
    const auto response = Ask(&SimulationHost::CreateSimulation, request);
    if (!response.ok()) return response.status();
    return response->info().simulation();
  }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Ask(absl::Status (SimulationHost::*handler)(Call&, const Request&,
                                                                       Response*),
                               const Request& request, bool hurried = false) {
    Call call{.hurried = hurried};
    Response response;
    if (absl::Status status = (host.*handler)(call, request, &response); !status.ok())
      return status;
    return response;
  }

  template <typename Request>
  static Request About(const std::string& id) {
    Request request;
    request.set_simulation(id);
    return request;
  }

  absl::StatusOr<v1::StepResponse> Step(const std::string& id, uint32_t steps,
                                        bool hurried = false) {
    auto request = About<v1::StepRequest>(id);
    request.set_steps(steps);
    return Ask(&SimulationHost::Step, request, hurried);
  }

  v1::SimulationState State(const std::string& id) {
    return Must(Ask(&SimulationHost::GetState, About<v1::GetStateRequest>(id))).state();
  }

  // The rover of a new simulation after that many steps.
  std::string CleanRun(uint64_t steps) {
    return Must(Step(Must(Create()), steps)).state().rovers(0).SerializeAsString();
  }

  std::unique_ptr<StateSaver> saver;
  RecordingLimits recordings;
  Limits limits;
  ClientAccess access;
  ServerCounts counts;
  HostServices services;
  SimulationHost host;
};

TEST(Host, StepsFromManyThreadsAmongWatchersAndSnapshotsGiveTheBitsOfOneThread) {
  HostRig rig;
  const std::string id = Must(rig.Create());
  std::atomic<bool> done = false;
  std::jthread watcher([&] {
    Call call{.cancelled = [&] { return done.load(); }};
    uint64_t last = 0;
    EXPECT_TRUE(rig.host
                    .Watch(call, HostRig::About<v1::WatchRequest>(id),
                           [&](const v1::WatchResponse& posting) {
                             EXPECT_GE(posting.state().step(),
                                       std::exchange(last, posting.state().step()));
                             return true;
                           })
                    .ok());
  });
  std::vector<std::jthread> callers(4);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      for (int i = 0; i < 25; ++i) {
        const absl::Status hurried = rig.Step(id, 1, /*hurried=*/true).status();
        EXPECT_TRUE(hurried == WouldWait() ? rig.Step(id, 1).ok() : hurried.ok());
        // The copy shares its ruts with the simulation, and both go on to change them.
        v1::CreateSimulationRequest copy;
        copy.set_snapshot(Must(rig.Ask(&SimulationHost::TakeSnapshot,
                                       HostRig::About<v1::TakeSnapshotRequest>(id)))
                              .info()
                              .snapshot());
        Must(rig.Step(Must(rig.Ask(&SimulationHost::CreateSimulation, copy)).info().simulation(),
                      3));
      }
    });
  }
  callers.clear();
  done = true;
  EXPECT_EQ(rig.State(id).step(), 100);
  EXPECT_TRUE(rig.State(id).rovers(0).SerializeAsString() == rig.CleanRun(100));
}

TEST(Host, ThreadsThatRaceForTheLastPlacesGetJustThose) {
  HostRig rig({.simulations = 5});
  std::atomic<int> made = 0;
  std::vector<std::jthread> callers(8);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      const absl::StatusOr<std::string> id = rig.Create();
      made += id.ok();
      EXPECT_TRUE(id.ok() || absl::IsResourceExhausted(id.status()));
    });
  }
  callers.clear();
  EXPECT_EQ(made, 5);
  EXPECT_EQ(rig.host.ExpireSimulations(0).size(), 5);
  EXPECT_EQ(rig.limits.simulations(), 0);
}

TEST(Host, MemoryThatOneCallHasClaimedIsNotThereForAnother) {
  Limits limits({.memory_mb = ResidentBytes() / kMebibyte + 1000});
  {
    MemoryClaim first(limits);
    Must(first.RaiseTo(500 * kMebibyte));
    Must(first.RaiseTo(700 * kMebibyte));
    EXPECT_THAT(MemoryClaim(limits).RaiseTo(700 * kMebibyte), FailsWith("--max-memory-mb"));
  }
  EXPECT_TRUE(MemoryClaim(limits).RaiseTo(700 * kMebibyte).ok());
}

TEST(Host, ExpiryNeverCutsACallShort) {
  HostRig rig;
  std::jthread reaper([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      rig.host.ExpireSimulations(0);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
  for (int i = 0; i < 30; ++i) {
    const absl::Status status = rig.Step(Must(rig.Create()), 100).status();
    // The simulation may expire before the call begins, but never during it.
    EXPECT_TRUE(status.ok() || absl::IsNotFound(status)) << status;
  }
}

TEST(Host, SimulationsThatAreStoppedInMidCallGoOnWithTheSameBits) {
  const std::string state = WriteTempFile("mark", "").parent_path() / "state";
  std::vector<std::string> ids;
  {
    HostRig rig({}, state);
    ids = {Must(rig.Create()), Must(rig.Create())};
    auto pacing = HostRig::About<v1::SetPacingRequest>(ids[0]);
    pacing.mutable_pacing()->set_speed(20);
    Must(rig.Ask(&SimulationHost::SetPacing, pacing));
    const std::jthread stepper(
        [&] { EXPECT_THAT(rig.Step(ids[1], 1'000'000), FailsWith("shutting down")); });
    while (rig.State(ids[0]).step() < 10 || rig.State(ids[1]).step() < 10)
      std::this_thread::yield();
    Must(rig.host.ShutDown());
  }
  HostRig rig({}, state);
  for (const std::string& id : ids) {
    Must(rig.Ask(&SimulationHost::SetPacing, HostRig::About<v1::SetPacingRequest>(id)));
    const v1::SimulationState after = Must(rig.Step(id, 10)).state();
    EXPECT_GE(after.step(), 20);
    EXPECT_TRUE(after.rovers(0).SerializeAsString() == rig.CleanRun(after.step()));
  }
}

TEST(Host, SavesAmidStepsAndDeletionsChangeNoBitAndLeaveOnlyWhatExists) {
  const std::string state = WriteTempFile("mark", "").parent_path() / "periodic";
  HostRig rig({}, state);
  rig.saver->Start({.interval = 1e-3});
  const std::string kept = Must(rig.Create());
  const std::filesystem::path file =
      rig.saver->folder().SnapshotPath(StateFolder::Kind::kSimulation, kept);
  std::jthread churn([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const std::string id = Must(rig.Create());
      Must(rig.Step(id, 500));
      Must(rig.Ask(&SimulationHost::DeleteSimulation,
                   HostRig::About<v1::DeleteSimulationRequest>(id)));
    }
  });
  // The call ends only once a save has been made in the middle of it.
  auto request = HostRig::About<v1::StepRequest>(kept);
  request.set_steps(10'000'000);
  Call call{.cancelled = [&] {
    const absl::StatusOr<Snapshot> saved = LoadSnapshotFile(file, kNoLimits);
    return saved.ok() && saved->state.step() > 0;
  }};
  v1::StepResponse response;
  EXPECT_TRUE(absl::IsCancelled(rig.host.Step(call, request, &response)));
  churn = {};
  EXPECT_THAT(rig.saver->folder().Ids(StateFolder::Kind::kSimulation), testing::ElementsAre(kept));
  EXPECT_THAT(rig.saver->folder().UnsavedIds(), testing::IsEmpty());
  const v1::SimulationState after = rig.State(kept);
  EXPECT_TRUE(after.rovers(0).SerializeAsString() == rig.CleanRun(after.step()));
}

TEST(Host, ScenariosWhoseCostWouldExplodeAreRefused) {
  HostRig rig;
  const auto many = [](int count, const std::string& item) {
    std::string items;
    for (int i = 0; i < count; ++i) items += item + ",";
    return "[" + items + "]";
  };
  EXPECT_THAT(rig.Create("rovers: " + many(1100, "{}")), FailsWith("rovers_collide"));
  EXPECT_THAT(rig.Create("rovers: [{wheels: " + many(600, "{}") + "}]"), FailsWith("at most 512"));
  EXPECT_THAT(rig.Create("solver: {substeps: 10000, attempts: 100}"), FailsWith("substeps"));
  EXPECT_THAT(rig.Create("rovers: [{name: " + std::string(2000, 'x') + "}]"), FailsWith("bytes"));
  EXPECT_THAT(rig.Create("rovers: " + many(200, "{height_scan: {columns: 256, rows: 256}}")),
              FailsWith("height scans"));
  EXPECT_EQ(rig.limits.simulations(), 0);
}

}  // namespace
}  // namespace rodasolo::test
