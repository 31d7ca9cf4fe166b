// The cost of a rover among a thousand, beside that of one alone.
#include "bench/fleet_bench.h"

#include <array>
#include <atomic>

#include "absl/strings/str_join.h"
#include "base/error.h"
#include "base/machine.h"
#include "base/thread_pool.h"
#include "bench/meters.h"
#include "bench/scenes.h"

namespace rodasolo {
namespace {

constexpr int kRovers = 1000;
constexpr int kStepsInATurn = 6;

// Steps every rover, on that many threads.
using StepFleet = std::function<absl::Status(int threads)>;

// The rovers start on a 32 by 32 grid, so each has different ground under it.
std::string RoverOfFleet(const char* probe, int index, double spacing) {
  const int row = index / 32;
  return FourWheels(probe,
                    absl::StrCat("name: r", index, ", start: {x: ", spacing * (index % 32 - 15.5),
                                 ", y: ", spacing * (row - 15.5) - 4, "}"));
}

// Interleaves one rover, the fleet on one thread and the fleet on two, so that background load
// affects them equally. The figures are wall time for one rover.
absl::Status TimeInterleaved(benchmark::State& timer, const char* probe, int steps,
                             const StepFleet& step_fleet) {
  std::array<std::unique_ptr<Simulation>, 2> alone;
  for (auto& simulation : alone) {
    RODASOLO_ASSIGN_OR_RETURN(simulation, OnTheHills(FourWheels(probe), kRigidSoil));
  }
  // With two, it shows what the machine gains from a second thread when nothing is shared.
  std::atomic<bool> ok = true;
  const auto time_laps = [&](int threads) {
    constexpr int kLap = 1500;
    constexpr int kParts = 30;
    std::atomic<int> parts = 0;
    const double start = WallMicros();
    ThreadPool(threads).ForEach(threads, [&](int i) {
      while (parts++ < threads * kParts) {
        for (int step = 0; step < kLap / kParts; ++step) {
          if (!alone[i]->Step().ok()) ok = false;
        }
      }
    });
    return (WallMicros() - start) / (threads * kLap);
  };
  std::array<std::vector<double>, 2> single;
  std::array<std::vector<double>, 2> fleets;
  for ([[maybe_unused]] const auto turn : timer) {
    for (const int threads : {1, 2}) {
      single[threads - 1].push_back(time_laps(threads));
      for (int i = 0; i < kStepsInATurn; i += steps) {
        const double before = WallMicros();
        RODASOLO_RETURN_IF_ERROR(step_fleet(threads));
        fleets[threads - 1].push_back((WallMicros() - before) / (kRovers * steps));
      }
    }
  }
  timer.counters["alone_us"] = Quantile(single[0], 0.5);
  timer.counters["two_alone_us"] = Quantile(single[1], 0.5);
  timer.counters["median_us"] = Quantile(fleets[0], 0.5);
  timer.counters["p99_us"] = Quantile(fleets[0], 0.99);
  timer.counters["two_threads_us"] = Quantile(fleets[1], 0.5);
  return ok ? absl::OkStatus() : absl::InternalError("a step failed");
}

absl::Status TimeOneSimulation(benchmark::State& timer, const char* probe) {
  std::vector<std::string> rovers(kRovers);
  for (int i = 0; i < kRovers; ++i) rovers[i] = RoverOfFleet(probe, i, 5);
  const std::string hills = Hills(3 * kHillsNodes);
  const double heap = HeapKiB();
  RODASOLO_ASSIGN_OR_RETURN(const auto fleet,
                            Start(LoadScene(hills, absl::StrJoin(rovers, ","), kRigidSoil)));
  timer.counters["kib"] = (HeapKiB() - heap) / kRovers;
  const int previous = ComputeThreads();
  const absl::Status status = TimeInterleaved(timer, probe, 1, [&](int threads) {
    SetComputeThreads(threads);
    return fleet->Step();
  });
  SetComputeThreads(previous);
  return status.ok() ? CheckStillDriving(*fleet) : status;
}

// Each simulation has its own copy of the hills, and takes `steps` steps before the next one runs.
absl::Status TimeManySimulations(benchmark::State& timer, const char* probe, int steps) {
  RODASOLO_ASSIGN_OR_RETURN(const auto first, OnTheHills(FourWheels(probe), kRigidSoil));
  const HeightGrid& grid = *std::get<std::shared_ptr<const HeightGrid>>(first->surface());
  const std::string level =
      "{heightfield: {heights: [0, 0, 0, 0], columns: 2, cell: [0.25, 0.25]}}";
  std::vector<std::unique_ptr<Simulation>> fleet(kRovers);
  const double heap = HeapKiB();
  for (int i = 0; i < kRovers; ++i) {
    RODASOLO_ASSIGN_OR_RETURN(LoadedScenario scene,
                              LoadScene(level, RoverOfFleet(probe, i, 1.5), kRigidSoil));
    // Reading the file a thousand times would take half a minute.
    v1::Heightfield& hills = *scene.scenario.mutable_terrain()->mutable_heightfield();
    hills.set_columns(grid.columns);
    hills.mutable_heights()->Assign(grid.heights.begin(), grid.heights.end());
    RODASOLO_ASSIGN_OR_RETURN(fleet[i], Start(std::move(scene)));
  }
  // Less the heights, which the scenario and the terrain each hold.
  const double heights = 2.0 * sizeof(double) * static_cast<double>(grid.heights.size()) / 1024;
  timer.counters["kib"] = (HeapKiB() - heap) / kRovers - heights;
  RODASOLO_RETURN_IF_ERROR(TimeInterleaved(timer, probe, steps, [&](int threads) {
    std::atomic<bool> ok = true;
    ThreadPool(threads).ForEach(kRovers, [&](int i) {
      for (int step = 0; step < steps; ++step) {
        if (!fleet[i]->Step().ok()) ok = false;
      }
    });
    return ok ? absl::OkStatus() : absl::InternalError("a step failed");
  }));
  for (const auto& simulation : fleet) RODASOLO_RETURN_IF_ERROR(CheckStillDriving(*simulation));
  return absl::OkStatus();
}

}  // namespace

void AddFleetBenchmarks(bool& failed) {
  const auto add = [&](const std::string& name, const auto& time) {
    AddRow(("fleet/" + name).c_str(), failed, time)->Iterations(20)->UseRealTime();
  };
  for (const char* probe : {"cylinder", "ray"}) {
    add(absl::StrCat("together/", probe),
        [=](benchmark::State& timer) { return TimeOneSimulation(timer, probe); });
    for (const int steps : {1, kStepsInATurn}) {
      add(absl::StrCat("apart_", steps, "/", probe),
          [=](benchmark::State& timer) { return TimeManySimulations(timer, probe, steps); });
    }
  }
}

}  // namespace rodasolo
