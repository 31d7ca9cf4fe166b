// A server's handlers, called from many threads with no gRPC, so that ThreadSanitizer can judge
// them.
#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

#include "base/machine.h"
#include "io/builtin_soils/soils.h"
#include "io/scenario/scenario.h"
#include "service/access/client_access.h"
#include "service/saving/startup.h"
#include "service/saving/state_saver.h"
#include "service/simulation/simulation_handlers.h"
#include "service/simulation/snapshot_handlers.h"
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
        directory(services) {
    Must(Startup(directory).Run({}));
    directory.Open();
  }

  absl::StatusOr<std::string> Create(const std::string& text = kDriveOnSand) {
    v1::CreateSimulationRequest request;
    request.mutable_scenario()->set_text(text);
    const auto response = Ask(&SimulationHandlers::CreateSimulation, request);
    if (!response.ok()) return response.status();
    return response->info().simulation();
  }

  template <typename Handlers, typename Request, typename Response>
  absl::StatusOr<Response> Ask(absl::Status (Handlers::*handler)(Call&, const Request&, Response*),
                               const Request& request, bool non_blocking = false) {
    Call call{.non_blocking = non_blocking};
    Response response;
    if (absl::Status status = (Handlers(directory).*handler)(call, request, &response);
        !status.ok())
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
                                        bool non_blocking = false) {
    auto request = About<v1::StepRequest>(id);
    request.set_steps(steps);
    return Ask(&SimulationHandlers::Step, request, non_blocking);
  }

  v1::SimulationState State(const std::string& id) {
    return Must(Ask(&SimulationHandlers::GetState, About<v1::GetStateRequest>(id))).state();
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
  SimulationDirectory directory;
};

TEST(Host, StepsFromManyThreadsAmongWatchersAndSnapshotsGiveTheBitsOfOneThread) {
  HostRig rig;
  const std::string id = Must(rig.Create());
  std::atomic<bool> done = false;
  std::jthread watcher([&] {
    Call call{.cancelled = [&] { return done.load(); }};
    uint64_t last = 0;
    EXPECT_TRUE(SimulationHandlers(rig.directory)
                    .Watch(call, HostRig::About<v1::WatchRequest>(id),
                           [&](const v1::WatchResponse& published) {
                             EXPECT_GE(published.state().step(),
                                       std::exchange(last, published.state().step()));
                             return true;
                           })
                    .ok());
  });
  std::vector<std::jthread> callers(4);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      for (int i = 0; i < 25; ++i) {
        const absl::Status non_blocking = rig.Step(id, 1, /*non_blocking=*/true).status();
        EXPECT_TRUE(non_blocking == WouldBlock() ? rig.Step(id, 1).ok() : non_blocking.ok());
        // The copy shares its ruts with the simulation, and both go on to change them.
        v1::CreateSimulationRequest copy;
        copy.set_snapshot(Must(rig.Ask(&SnapshotHandlers::TakeSnapshot,
                                       HostRig::About<v1::TakeSnapshotRequest>(id)))
                              .info()
                              .snapshot());
        Must(rig.Step(
            Must(rig.Ask(&SimulationHandlers::CreateSimulation, copy)).info().simulation(), 3));
      }
    });
  }
  callers.clear();
  done = true;
  EXPECT_EQ(rig.State(id).step(), 100);
  EXPECT_TRUE(rig.State(id).rovers(0).SerializeAsString() == rig.CleanRun(100));
}

TEST(Host, ThreadsThatRaceForTheLastPermitsGetOnlyThose) {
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
  EXPECT_EQ(rig.directory.Expire(0).size(), 5);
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

TEST(Host, FarOverTheMemoryBudgetOnlySoilsThatKeepNoRutsStillStep) {
  HostRig rig({.memory_mb = 1});
  rig.limits.MeasureMemory();
  // CreateSimulation would refuse, so these go straight into the directory.
  const auto step_on = [&](const std::string& soil) {
    v1::ScenarioSource source;
    source.set_text("soil: {" + soil + ": {}}");
    NewSimulation incoming{.id = soil};
    incoming.simulation = Must(Simulation::Create(Must(LoadScenario(source, kNoLimits)),
                                                  MakeBuiltinSoil, soil, kNoLimits));
    Must(rig.directory.Add(std::move(incoming)));
    return rig.Step(soil, 1).status();
  };
  EXPECT_TRUE(step_on("rigid").ok());
  EXPECT_TRUE(step_on("prototype").ok());
  EXPECT_THAT(step_on("bekker"), FailsWith("--max-memory-mb"));
  EXPECT_THAT(step_on("hybrid"), FailsWith("--max-memory-mb"));
}

TEST(Host, ExpiryNeverCutsACallShort) {
  HostRig rig;
  std::jthread reaper([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      rig.directory.Expire(0);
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
    Must(rig.Ask(&SimulationHandlers::SetPacing, pacing));
    const std::jthread stepper(
        [&] { EXPECT_TRUE(absl::IsUnavailable(rig.Step(ids[1], 1'000'000).status())); });
    while (rig.State(ids[0]).step() < 10 || rig.State(ids[1]).step() < 10)
      std::this_thread::yield();
    Must(rig.directory.ShutDown());
  }
  HostRig rig({}, state);
  for (const std::string& id : ids) {
    Must(rig.Ask(&SimulationHandlers::SetPacing, HostRig::About<v1::SetPacingRequest>(id)));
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
      Must(rig.Ask(&SimulationHandlers::DeleteSimulation,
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
  EXPECT_TRUE(absl::IsCancelled(SimulationHandlers(rig.directory).Step(call, request, &response)));
  churn = {};
  EXPECT_THAT(rig.saver->folder().Ids(StateFolder::Kind::kSimulation), testing::ElementsAre(kept));
  EXPECT_THAT(rig.saver->folder().UnsavedIds(), testing::IsEmpty());
  const v1::SimulationState after = rig.State(kept);
  EXPECT_TRUE(after.rovers(0).SerializeAsString() == rig.CleanRun(after.step()));
}

TEST(Host, ABadRequestNamesItsField) {
  HostRig rig;
  const auto field = [](const auto& result) { return FieldError::From(result.status()).path; };
  EXPECT_EQ(field(rig.Step(Must(rig.Create()), 0)), "steps");
  v1::CreateSimulationRequest request;
  request.set_name(std::string(2000, 'x'));
  EXPECT_EQ(field(rig.Ask(&SimulationHandlers::CreateSimulation, request)), "name");
}

TEST(Host, ACallsTokenRecipientsReachOnlyTheWorkOfThatCall) {
  HostRig rig;
  for (const std::vector<std::string>& recipients : {std::vector<std::string>{"127.0.0.1:1"}, {}}) {
    Must(rig.access.WithLimits({.token_recipients = recipients}, "",
                               [&](const ResourceLimits& limits) {
                                 EXPECT_EQ(limits.token_recipients, recipients);
                                 return absl::OkStatus();
                               }));
  }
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
