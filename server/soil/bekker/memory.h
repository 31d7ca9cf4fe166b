#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "boundary/query_sequencer.h"
#include "soil/bekker/bodies/state.h"
#include "soil/bekker/earthworks/earthworks.h"
#include "soil/bekker/footprint.h"
#include "soil/rut_map.h"

namespace rodasolo {

struct WheelMemory {
  uint32_t id = 0;
  bool queried = false;  // In the pending query.
  Footprint committed;
  Footprint pending;
};

struct BekkerMemory {
  RutMap map{1};
  std::vector<WheelMemory> wheels;  // Sorted by id.
  QuerySequencer queries;
  bool new_epoch = false;       // The last query is in the first step of its epoch.
  bekker::BodiesMemory bodies;  // A BodySolver keeps these two.
  std::optional<bekker::Earthworks> earthworks;  // Once a tool has cut the soil.

  // Commits the pending query, or drops it for another attempt. Returns whether it committed.
  absl::StatusOr<bool> Begin(const QueryId& id);
  WheelMemory& Wheel(uint32_t id);
};

class Archive;
void Bind(Archive& io, BekkerMemory& memory);

}  // namespace rodasolo
