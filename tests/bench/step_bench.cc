// The cost of one step of 1/60 s, for one rover that circles the hills.
#include "bench/step_bench.h"

#include <cstdlib>

#include "base/error.h"
#include "bench/meters.h"
#include "bench/scenes.h"

namespace rodasolo {
namespace {

constexpr int kStepsInTwoLaps = 3000;
constexpr const char* kCuriosity = "{preset: curiosity, commands: [{speed: 0.04, yaw_rate: 0.01}]}";

// The mean is CPU time, like the baseline's. A second, identical run times each step.
absl::Status TimeLaps(benchmark::State& timer, const std::string& rover, const char* soil) {
  RODASOLO_ASSIGN_OR_RETURN(const auto batched, OnTheHills(rover, soil));
  const double heap = HeapKiB();
  RODASOLO_ASSIGN_OR_RETURN(const auto stepwise, OnTheHills(rover, soil));
  const double start = ThreadMicros();
  for ([[maybe_unused]] const auto tick : timer) RODASOLO_RETURN_IF_ERROR(batched->Step());
  const double mean = (ThreadMicros() - start) / kStepsInTwoLaps;

  const double loaded = HeapKiB();
  std::vector<double> steps(kStepsInTwoLaps);
  for (double& micros : steps) {
    const double before = WallMicros();
    RODASOLO_RETURN_IF_ERROR(stepwise->Step());
    micros = WallMicros() - before;
  }
  v1::SimulationState state;
  batched->ReadState(&state);
  timer.counters = {{"mean_us", mean},
                    {"median_us", Quantile(steps, 0.5)},
                    {"p99_us", Quantile(steps, 0.99)},
                    // One simulation as it started, and the ruts of the other's two laps.
                    {"kib", loaded - heap},
                    {"speed", state.rovers(0).distance() / state.time()},
                    {"misses", static_cast<double>(state.rovers(0).solver_misses())}};
  return CheckStillDriving(*batched);
}

}  // namespace

void AddStepBenchmarks(bool& failed) {
  const auto add = [&](const char* name, const std::string& rover, const char* soil) {
    AddRow(name, failed, [=](benchmark::State& timer) {
      return TimeLaps(timer, rover, soil);
    })->Iterations(kStepsInTwoLaps);
  };
  add("step/rays", FourWheels("ray"), kRigidSoil);
  add("step/spheres", FourWheels("sphere"), kRigidSoil);
  add("step/cylinders", FourWheels("cylinder"), kRigidSoil);
  add("step/curiosity", kCuriosity, kRigidSoil);
  add("step/bekker", FourWheels("cylinder"), kSandSoil);
  add("step/bekker_curiosity", kCuriosity, kSandSoil);
  // A rover in JSON. report.py passes the baseline's rocker-bogie.
  if (const char* given = std::getenv("RODASOLO_BENCH_ROVER")) add("step/given", given, kRigidSoil);
}

}  // namespace rodasolo
