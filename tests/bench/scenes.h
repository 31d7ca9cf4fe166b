// The scenes that the benchmarks step.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <memory>
#include <string>

#include "io/builtin_soils/soils.h"
#include "sim/simulation.h"

namespace rodasolo {

inline constexpr const char* kRigidSoil = "{rigid: {friction: 0.8}}";
inline constexpr const char* kSandSoil = "{bekker: {preset: dry_sand}}";
inline constexpr int kHillsNodes = 256;

// 100 kg on four struts, circling at 1 m/s on a radius of 4 m. `more` adds YAML keys.
std::string FourWheels(const char* probe, const std::string& more = "");

// A terrain of 0.1 sin(0.5 x) cos(0.4 y), on `nodes` nodes each way, 0.25 m apart.
std::string Hills(int nodes = kHillsNodes);

absl::StatusOr<LoadedScenario> LoadScene(const std::string& terrain, const std::string& rovers,
                                         const std::string& soil);

// Creates the simulation, and runs its first two seconds.
absl::StatusOr<std::unique_ptr<Simulation>> Start(absl::StatusOr<LoadedScenario> scene,
                                                  const SoilFactory& soils = MakeBuiltinSoil);

absl::StatusOr<std::unique_ptr<Simulation>> OnTheHills(const std::string& rover,
                                                       const std::string& soil,
                                                       const SoilFactory& soils = MakeBuiltinSoil);

// A rover that had stopped, or fallen off the hills, would be cheap to step.
absl::Status CheckStillDriving(const Simulation& simulation);

// Registers a row. If it fails, it sets `failed`.
benchmark::internal::Benchmark* AddRow(const char* name, bool& failed,
                                       const std::function<absl::Status(benchmark::State&)>& time);

}  // namespace rodasolo
