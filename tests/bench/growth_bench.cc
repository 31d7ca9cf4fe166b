// How time and memory grow with ten times the wheels, the map, the distance and the rovers.
#include "bench/growth_bench.h"

#include <array>
#include <cmath>

#include "base/error.h"
#include "base/machine.h"
#include "bench/meters.h"
#include "bench/scenes.h"

namespace rodasolo {
namespace {

struct Workload {
  std::string terrain;
  std::string rover;
  const char* soil = kRigidSoil;
  int steps_before = 0;
};

// 25 kg a wheel on rows of two, driving straight at 1 m/s.
std::string LongRover(int wheels, double start_x) {
  const int axles = wheels / 2;
  std::string places;
  for (int i = 0; i < wheels; ++i) {
    const int axle = i / 2;
    absl::StrAppend(&places, "{position: [", 0.6 * (axle - (axles - 1) / 2.0), ", ",
                    i % 2 == 0 ? 0.6 : -0.6, ", -0.4]}, ");
  }
  return absl::StrCat("{chassis: {mass: ", 25 * wheels, ", size: [", 0.6 * axles, R"(, 0.8, 0.3]},
    every_wheel: {radius: 0.25, width: 0.2, spin_inertia: 0.6, max_torque: 40,
                  suspension: {frequency: 1.5, damping_ratio: 0.5}},
    commands: [{speed: 1}], start: {x: )",
                      start_x, "}, wheels: [", places, "]}");
}

absl::Status TimeAlternately(benchmark::State& timer,
                             const std::array<std::unique_ptr<Simulation>, 2>& simulations,
                             int steps_in_turn) {
  std::array<double, 2> micros = {};
  for ([[maybe_unused]] const auto turn : timer) {
    for (const int i : {0, 1}) {
      const double start = ThreadMicros();
      for (int step = 0; step < steps_in_turn; ++step)
        RODASOLO_RETURN_IF_ERROR(simulations[i]->Step());
      micros[i] += ThreadMicros() - start;
    }
  }
  const auto steps = static_cast<double>(steps_in_turn * timer.iterations());
  timer.counters["small_us"] = micros[0] / steps;
  timer.counters["large_us"] = micros[1] / steps;
  return absl::OkStatus();
}

// Measures the memory of two workloads, then times them alternately.
absl::Status Compare(benchmark::State& timer, const std::array<Workload, 2>& workloads) {
  constexpr int kStepsInTurn = 100;
  std::array<std::unique_ptr<Simulation>, 2> simulations;
  for (const int i : {0, 1}) {
    const auto& [terrain, rover, soil, steps_before] = workloads[i];
    // A warm-up, so that allocations which all simulations share are not counted.
    RODASOLO_RETURN_IF_ERROR(Start(LoadScene(terrain, rover, soil)).status());
    const double heap = HeapKiB();
    RODASOLO_ASSIGN_OR_RETURN(simulations[i], Start(LoadScene(terrain, rover, soil)));
    for (int step = 0; step < steps_before; ++step)
      RODASOLO_RETURN_IF_ERROR(simulations[i]->Step());
    timer.counters[i == 0 ? "small_kib" : "large_kib"] = HeapKiB() - heap;
  }
  RODASOLO_RETURN_IF_ERROR(TimeAlternately(timer, simulations, kStepsInTurn));
  RODASOLO_RETURN_IF_ERROR(CheckStillDriving(*simulations[0]));
  return CheckStillDriving(*simulations[1]);
}

// Carts on sand, far apart, which a torque starts one after another within 10 s.
absl::StatusOr<std::unique_ptr<Simulation>> CartsThatStartInTurn(int count) {
  std::string rovers;
  for (int i = 0; i < count; ++i) {
    absl::StrAppend(&rovers, i > 0 ? ", " : "", "{preset: cart, start: {y: ", 5 * i,
                    "}, commands: [{time: ", 10.0 * i / count, ", torque: 0.9}]}");
  }
  RODASOLO_ASSIGN_OR_RETURN(LoadedScenario scene, LoadScene("{plane: {}}", rovers, kSandSoil));
  return Simulation::Create(std::move(scene), MakeBuiltinSoil, "bench",
                            ResourceLimits::Unlimited());
}

// Times 10 and 100 carts alternately, on one thread.
absl::Status CompareStarts(benchmark::State& timer) {
  constexpr int kStepsInTurn = 20;
  std::array<std::unique_ptr<Simulation>, 2> simulations;
  for (const int i : {0, 1}) {
    RODASOLO_RETURN_IF_ERROR(CartsThatStartInTurn(1).status());
    const double heap = HeapKiB();
    RODASOLO_ASSIGN_OR_RETURN(simulations[i], CartsThatStartInTurn(i == 0 ? 10 : 100));
    timer.counters[i == 0 ? "small_kib" : "large_kib"] = HeapKiB() - heap;
  }
  const int previous = ComputeThreads();
  SetComputeThreads(1);
  const absl::Status status = TimeAlternately(timer, simulations, kStepsInTurn);
  SetComputeThreads(previous);
  return status;
}

}  // namespace

void AddGrowthBenchmarks(bool& failed) {
  const auto add = [&](const char* name, const std::function<Workload(int)>& workload) {
    AddRow(name, failed, [=](benchmark::State& timer) {
      return Compare(timer, {workload(1), workload(10)});
    })->Iterations(15);
  };
  constexpr const char* kPlane = "{plane: {}}";
  add("growth/wheels", [](int scale) { return Workload{Hills(), LongRover(4 * scale, -15)}; });
  add("growth/wheels_on_bekker",
      [](int scale) { return Workload{kPlane, LongRover(4 * scale, 0), kSandSoil}; });
  add("growth/map", [](int scale) {
    const auto nodes = static_cast<int>(std::lround(kHillsNodes * std::sqrt(scale)));
    return Workload{Hills(nodes), FourWheels("cylinder"), kSandSoil};
  });
  add("growth/distance",
      [](int scale) { return Workload{kPlane, LongRover(4, 0), kSandSoil, 6000 * scale}; });
  AddRow("growth/starts", failed, CompareStarts)->Iterations(36);
}

}  // namespace rodasolo
