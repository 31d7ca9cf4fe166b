
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <memory>

#include "base/error.h"
#include "base/machine.h"
#include "io/builtin_soils/soils.h"
#include "io/snapshot/snapshot.h"
#include "sim/simulation.h"
#include "soil/sph/cpu/kernels.h"
#include "soil/sph/vulkan/backend.h"
#include "tools/cli/command.h"
#include "tools/gpu/benchmark_rover.h"

namespace rodasolo::cli {
namespace {

constexpr double kStepRate = 60;  // Hz; a scenario's default.
constexpr double kMaxSeconds = 3600;

struct BenchmarkOptions {
  std::vector<double> spacings;
  double warm_up = 2;
  double seconds = 1;
  int threads = 2;
  bool gpu_only = false;
};

// Prints a row, and returns the mean wall time of a step, in s.
absl::StatusOr<double> TimeSteps(Simulation& simulation, double seconds, const char* device) {
  using Clock = std::chrono::steady_clock;
  const auto distance = [&] {
    v1::SimulationState state;
    simulation.ReadState(&state);
    return state.rovers(0).distance();
  };
  const double start = distance();
  const double steps = std::ceil(seconds * kStepRate);
  double total = 0;
  double slowest = 0;
  for (int step = 0; step < steps; ++step) {
    const Clock::time_point before = Clock::now();
    RODASOLO_RETURN_IF_ERROR(simulation.Step());
    const double taken = std::chrono::duration<double>(Clock::now() - before).count();
    total += taken;
    slowest = std::max(slowest, taken);
  }
  std::printf("%10g  %6s  %9.2f  %10.2f  %15.3g  %9.3f\n",
              simulation.scenario().soil().hybrid().spacing(), device, 1e3 * total / steps,
              1e3 * slowest, steps / kStepRate / total, (distance() - start) * kStepRate / steps);
  std::fflush(stdout);
  return total / steps;
}

// The processor starts from the GPU's snapshot, so the two take the same steps.
absl::Status CompareAt(double spacing, const BenchmarkOptions& options) {
  v1::ScenarioSource source;
  source.set_text(absl::StrCat("{soil: {hybrid: {device: gpu, spacing: ", spacing, "}}, rovers: [",
                               kBenchmarkRover, "]}"));
  RODASOLO_ASSIGN_OR_RETURN(LoadedScenario scenario,
                            LoadScenario(source, ResourceLimits::Unlimited()));
  RODASOLO_ASSIGN_OR_RETURN(
      const auto on_gpu,
      Simulation::Create(std::move(scenario), MakeBuiltinSoil, "gpu", ResourceLimits::Unlimited()));
  while (on_gpu->time() < options.warm_up) RODASOLO_RETURN_IF_ERROR(on_gpu->Step());
  RODASOLO_ASSIGN_OR_RETURN(Snapshot snapshot, on_gpu->TakeSnapshot());
  RODASOLO_ASSIGN_OR_RETURN(const double gpu, TimeSteps(*on_gpu, options.seconds, "gpu"));
  if (options.gpu_only) return absl::OkStatus();

  snapshot.soil.mutable_soil()->mutable_hybrid()->set_device(v1::COMPUTE_DEVICE_CPU);
  RODASOLO_ASSIGN_OR_RETURN(const auto on_cpu, Simulation::Resume(snapshot, MakeBuiltinSoil, "cpu",
                                                                  ResourceLimits::Unlimited()));
  RODASOLO_ASSIGN_OR_RETURN(const double cpu, TimeSteps(*on_cpu, options.seconds, "cpu"));
  std::printf("%10s  the GPU is %.3g times as fast\n", "", cpu / gpu);
  return absl::OkStatus();
}

absl::StatusOr<int> RunBenchmark(BenchmarkOptions options) {
  if (!(options.seconds > 0 && options.seconds <= kMaxSeconds)) {
    return Invalid("--seconds must be above 0, and at most ", kMaxSeconds);
  }
  if (!(options.warm_up >= 0 && options.warm_up <= kMaxSeconds)) {
    return Invalid("--warm-up must be from 0 to ", kMaxSeconds, " (seconds)");
  }
  if (options.threads < 1) return Invalid("--threads must be at least 1");
  if (options.spacings.empty()) options.spacings = {0.02, 0.01};
  SetComputeThreads(std::min(options.threads, ComputeThreads()));

  RODASOLO_ASSIGN_OR_RETURN(const std::string device, sph::VulkanDeviceName());
  std::printf("gpu: %s\ncpu: %d threads, %s\n\n", device.c_str(), ComputeThreads(),
              sph::CurrentSimdTarget().c_str());
  std::puts("spacing, m  device  ms a step  slowest ms  times real time  rover m/s");
  for (const double spacing : options.spacings) {
    RODASOLO_RETURN_IF_ERROR(Prefixed(CompareAt(spacing, options), "--spacing ", spacing, ": "));
  }
  return 0;
}

}  // namespace

Command BenchmarkCommand() {
  const auto options = std::make_shared<BenchmarkOptions>();
  return {
      .name = "bench",
      .summary = "Time a rover on the hybrid soil, on the GPU and on the processor",
      .details =
          R"(A 100 kg rover drives over dry sand on four wheels, in steps of 1/60 s. Both devices
take the same steps, and are timed by the wall clock. The defaults take a minute or two,
nearly all of it on the processor.

Example:
  rodasolo-gpu bench --spacing 0.01 --seconds 10 --gpu-only)",
      .options = {{"--spacing", "Metres between particles (default: 0.02,0.01)", &options->spacings,
                   "M,M,..."},
                  {"--warm-up", "Simulated seconds before the timing starts", &options->warm_up,
                   "S"},
                  {"--seconds", "Simulated seconds to time", &options->seconds, "S"},
                  {"--threads", "The processor's threads", &options->threads, "N"},
                  {"--gpu-only", "Do not time the processor", &options->gpu_only}},
      .run = [options] { return RunBenchmark(*options); },
  };
}

}  // namespace rodasolo::cli
