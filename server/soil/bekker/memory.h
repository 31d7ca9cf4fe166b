// All that a soft soil remembers, and its saved form.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "boundary/soil.h"
#include "soil/bekker/footprint.h"
#include "soil/rut_map.h"

namespace rodasolo {

struct WheelMemory {
  uint32_t id = 0;
  bool asked = false;  // In the pending query.
  Footprint committed;
  Footprint pending;
};

struct BekkerMemory {
  RutMap map;
  std::vector<WheelMemory> wheels;  // By rising id.
  std::optional<QueryId> pending;   // The last query.
  bool new_epoch = false;           // That query is in the first step of its epoch.

  // Commits the pending query, or drops it for another attempt. Returns whether it committed.
  absl::StatusOr<bool> Begin(const QueryId& id);
  // Makes the pending query's effects last.
  void Commit();
  WheelMemory& Wheel(uint32_t id);
};

std::string SaveMemory(const BekkerMemory& memory);

// The saved map's cell must match `cell` (m), if that is given.
absl::StatusOr<BekkerMemory> RestoreMemory(const std::string& saved, std::optional<double> cell);

}  // namespace rodasolo
