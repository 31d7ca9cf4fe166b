// Applies a scenario's overrides to a rover's base, which is a preset or a URDF file.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "io/yaml/source_map.h"
#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

// Links, wheels and couplings are matched by name, or else added. Vectors and other lists are
// replaced whole. `path` is where the file has `changes`, and `source` records what it set.
absl::StatusOr<v1::Rover> ApplyOverrides(v1::Rover base, v1::Rover changes, const std::string& path,
                                         SourceMap& source);

}  // namespace rodasolo
