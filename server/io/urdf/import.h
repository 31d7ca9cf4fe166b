// A URDF file as a rover. The chassis frame is that of the file's root link.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

// `changes` is what the scenario will apply to the result, and may supply what the file lacks.
// Each warning starts with the file's name; an error leaves that to the caller.
absl::StatusOr<v1::Rover> ImportUrdf(const std::filesystem::path& file, const v1::Rover& changes,
                                     std::vector<std::string>& warnings,
                                     const ResourceLimits& limits);

}  // namespace rodasolo
