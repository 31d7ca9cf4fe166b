// Each benchmark reports through its counters. report.py compares them with their baselines.
#include <benchmark/benchmark.h>

#include "bench/contact_bench.h"
#include "bench/fleet_bench.h"
#include "bench/growth_bench.h"
#include "bench/hybrid_bench.h"
#include "bench/step_bench.h"
#include "bench/wire_bench.h"
#include "bench/wire_peer.h"

int main(int argc, char** argv) {
  if (const auto code = rodasolo::RunAsWirePeer(argc, argv)) return *code;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  bool failed = false;
  rodasolo::AddStepBenchmarks(failed);
  rodasolo::AddWireBenchmarks(failed);
  rodasolo::AddFleetBenchmarks(failed);
  rodasolo::AddGrowthBenchmarks(failed);
  rodasolo::AddContactBenchmarks(failed);
  rodasolo::sph::AddBenchmarks(failed);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return failed ? 1 : 0;
}
