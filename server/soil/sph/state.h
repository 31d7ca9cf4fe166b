// All that a hybrid soil remembers, its saved form, and what it shows of it. Only the particles in
// the host's memory are saved and shown, so a back end must download its own first.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "soil/bekker/memory.h"
#include "soil/sph/plot.h"
#include "soil/sph/runner.h"

namespace rodasolo::hybrid {

// What a query changes.
struct State {
  std::map<uint32_t, Runner> runners;  // By wheel.
  std::vector<Plot> plots;
  Heaps heaps;
};

struct Memory {
  BekkerMemory bekker;  // With the one map of ruts, and the order of queries.
  State committed;
  State pending;
};

std::string SaveState(const Memory& memory);

// `spacing` (m) must be that of the soil that was saved. If it is absent, any spacing is taken.
absl::StatusOr<Memory> RestoreState(const std::string& saved, std::optional<double> spacing);

// The patches that have changed since a version of the map, those under the plots as they would be
// if folded now, and the particles that can be seen.
Deformation Show(const State& state, const RutMap& map, uint64_t since, double gravity);

}  // namespace rodasolo::hybrid
