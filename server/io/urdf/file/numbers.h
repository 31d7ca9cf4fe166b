// Explains the numbers that urdfdom could not read.
#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"

namespace rodasolo {

// The error names the link or joint, the value and the fix. Spacing that urdfdom refuses and an
// infinite limit are unambiguous, so for those the result is the corrected text. `xml` must have
// passed UrdfTextOf, which bounds its depth.
absl::StatusOr<std::optional<std::string>> CheckUrdfNumbers(const std::string& xml);

}  // namespace rodasolo
