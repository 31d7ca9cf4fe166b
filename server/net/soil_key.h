#pragma once

#include "absl/status/statusor.h"
#include "io/scenario/scenario.h"

namespace rodasolo {

// The soil of a file or a text. One with no `soil` key is refused: its default, rigid ground, is
// not what anyone who asks for a soil means.
absl::StatusOr<v1::Soil> SoilOf(const absl::StatusOr<LoadedScenario>& loaded);

}  // namespace rodasolo
