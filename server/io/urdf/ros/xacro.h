// Recognises xacro, and expands it by running the Python client's expander.py in a child process.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

// True if it has a xacro element. A substitution in an attribute also counts, if the file declares
// xacro's namespace or has its extension; $(find) does not, since PackageFinder resolves it.
bool IsXacro(const std::filesystem::path& file, const std::string& bytes);

struct XacroExpansion {
  std::string urdf;
  std::vector<std::string> warnings;
};

// Fails unless `limits` allows code. An error leaves the file's name to the caller.
absl::StatusOr<XacroExpansion> ExpandXacro(const v1::Rover& rover, const ResourceLimits& limits);

}  // namespace rodasolo
