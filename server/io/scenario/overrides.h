// A rover's base, changed by what the scenario says.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "io/scenario/source_map.h"
#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

// Changes `base` field by field; a link, a wheel or a coupling changes the one of its name, or is
// added. Vectors, inertias and other lists are replaced whole. `changes` stands at `path` in
// `source`, which learns the user's name for each part of the result. Errors start with a path.
absl::StatusOr<v1::Rover> ApplyOverrides(v1::Rover base, v1::Rover changes, const std::string& path,
                                         SourceMap& source);

}  // namespace rodasolo
