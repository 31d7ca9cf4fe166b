// A URDF file as a rover. The chassis frame has the origin of the file's root link, and is turned
// if necessary so that X is forward and Z is up.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "io/meshes/hull_reader.h"
#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

// The most that a rover may have, beside its chassis's box and its wheels.
inline constexpr size_t kMaxRoverColliders = 256;

// Which of the file's collision shapes become colliders.
enum class UrdfShapes : uint8_t {
  kAll,
  kOfLinks,  // The chassis is the box that bounds its shapes.
  kNone,     // Likewise, and links have no colliders.
};

// `changes` is what the scenario will apply to the result, and may supply what the file lacks.
// Each warning starts with the file's name; an error leaves that to the caller.
absl::StatusOr<v1::Rover> ImportUrdf(const std::filesystem::path& file, const v1::Rover& changes,
                                     UrdfShapes shapes, HullReader& hulls,
                                     std::vector<std::string>& warnings,
                                     const ResourceLimits& limits);

}  // namespace rodasolo
