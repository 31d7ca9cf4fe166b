// A fast scan of the rovers in a scenario's text. A server must reject too many wheels in under a
// second (docs/security.md), and yaml-cpp takes several seconds to parse that many.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace rodasolo {

// The keys that determine how many wheels a rover has.
struct RoverOutline {
  std::string_view preset;               // Empty if it names none.
  std::vector<std::string_view> wheels;  // The listed wheels' names, which may be empty.
  bool has_unknown_base = false;         // A URDF file, or keys that the outline cannot follow.
  bool may_change_colliders = false;     // Those of its preset.
};

// Calls `take` on each rover, until it fails. Each list of wheels is truncated at `max_listed`. The
// scan stops at syntax that it does not know, so it may undercount, but it never overcounts.
absl::Status OutlineRovers(std::string_view text, size_t max_listed,
                           const std::function<absl::Status(const RoverOutline&)>& take);

}  // namespace rodasolo
