// The speed of the particle soil: its kernels alone, and under a rover.
#include "bench/hybrid_bench.h"

#include <benchmark/benchmark.h>

#include "base/error.h"
#include "io/builtin_soils/soils.h"
#include "sim/simulation.h"
#include "soil/sph/particle_block.h"
#include "tools/gpu/benchmark_rover.h"

namespace rodasolo::sph {
namespace {

// A column in mid-collapse, so that the particles are disordered and their pairs change. Each
// iteration repeats the same step.
void TimeFlow(benchmark::State& timer, const std::string& target, int threads) {
  static const ParticleBlock kStart = [] {
    ParticleBlock column =
        Pile({}, 0.8, 0.5, [](const Vec3& at) { return at.head<2>().norm() < 0.5; });
    column.Run(*MakeCpuBackend(1), 0.5);
    return column;
  }();
  const std::string before = CurrentSimdTarget();
  UseSimdTarget(target);
  ParticleBlock column = kStart;
  const std::unique_ptr<Backend> backend = MakeCpuBackend(threads);
  double work = 0;
  for ([[maybe_unused]] const auto tick : timer) {
    column.particles = kStart.particles;
    work += column.Run(*backend, 1.0 / 60);
  }
  timer.counters["particles"] = column.particles.size();
  timer.counters["particle_steps"] = {work, benchmark::Counter::kIsRate};
  UseSimdTarget(before);
}

// 100 kg on four wheels at 1 m/s, timed after it has driven `metres`.
absl::Status TimeRover(benchmark::State& timer, const char* terrain, int threads, int metres) {
  v1::ScenarioSource source;
  source.set_text(absl::StrCat("{terrain: ", terrain, ", soil: {hybrid: {threads: ", threads,
                               "}}, rovers: [", kBenchmarkRover, "]}"));
  RODASOLO_ASSIGN_OR_RETURN(LoadedScenario scenario,
                            LoadScenario(source, ResourceLimits::Unlimited()));
  RODASOLO_ASSIGN_OR_RETURN(const auto simulation,
                            Simulation::Create(std::move(scenario), MakeBuiltinSoil, "bench",
                                               ResourceLimits::Unlimited()));
  for (int step = 0; step < 60 * metres; ++step) RODASOLO_RETURN_IF_ERROR(simulation->Step());
  for ([[maybe_unused]] const auto tick : timer) RODASOLO_RETURN_IF_ERROR(simulation->Step());
  v1::SimulationState state;
  simulation->ReadState(&state);
  timer.counters["m/s"] = state.rovers(0).distance() / state.time();
  timer.counters["simulated_s"] = {static_cast<double>(timer.iterations()) / 60,
                                   benchmark::Counter::kIsRate};
  return absl::OkStatus();
}

// One thread is measured in CPU time, and two in wall time.
void Register(const std::string& name, int threads, int iterations,
              const std::function<void(benchmark::State&)>& time) {
  auto* added = benchmark::RegisterBenchmark(
      absl::StrCat("hybrid/", name, "/threads:", threads).c_str(), time);
  added->Unit(benchmark::kMillisecond)->Iterations(iterations);
  if (threads > 1) added->UseRealTime();
}

}  // namespace

void AddBenchmarks(bool& failed) {
  const auto add_rover = [&failed](const char* name, const char* terrain, int threads, int metres) {
    Register(absl::StrCat("rover/", name), threads, 300, [=, &failed](benchmark::State& timer) {
      const absl::Status status = TimeRover(timer, terrain, threads, metres);
      if (status.ok()) return;
      failed = true;
      timer.SkipWithError(status.ToString().c_str());
    });
  };
  const auto add_flow = [](const std::string& target, int threads) {
    Register("flow/" + target, threads, target == "scalar" ? 30 : 120,
             [=](benchmark::State& timer) { TimeFlow(timer, target, threads); });
  };
  for (const std::string& target : SimdTargets()) add_flow(target, 1);
  add_flow(SimdTargets().front(), 2);
  constexpr const char* kPlane = "{plane: {}}";
  add_rover("plane", kPlane, 1, 2);
  add_rover("plane", kPlane, 2, 2);
  add_rover("plane_after_50_m", kPlane, 1, 50);
  add_rover("map_of_20_m", "{generated: {size: 20, relief: 0.02, craters: 0, rocks: 0}}", 1, 2);
  add_rover("map_of_200_m", "{generated: {size: 200, relief: 0.02, craters: 0, rocks: 0}}", 1, 2);
}

}  // namespace rodasolo::sph
