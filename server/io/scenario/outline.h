// A quick look at the rovers of a scenario's text. The YAML parser takes seconds for a text that is
// over the limit on wheels, so that limit is checked on this outline first.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace rodasolo {

// What decides how many wheels a rover has.
struct RoverOutline {
  std::string_view preset;               // Empty if it names none.
  std::vector<std::string_view> wheels;  // The names of those that it lists; some may be empty.
  bool has_unknown_base = false;         // A URDF file, or keys that the outline cannot follow.
};

// Calls `take` with each rover, until `take` returns an error. A
// rover's list of wheels is cut off after `max_listed`. It checks no syntax, and stops at any that
// it does not know, so it may find fewer rovers and wheels than there are, but never more.
absl::Status OutlineRovers(std::string_view text, size_t max_listed,
                           const std::function<absl::Status(const RoverOutline&)>& take);

}  // namespace rodasolo
