// Checks that a file is URDF, and is safe to give to an XML parser.
#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace rodasolo {

// Returns the file as UTF-8, without its comments. The error for another robot format names a tool
// that converts it.
absl::StatusOr<std::string> UrdfTextOf(const std::string& bytes);

}  // namespace rodasolo
