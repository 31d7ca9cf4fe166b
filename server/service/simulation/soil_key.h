#pragma once

#include "base/error.h"
#include "io/scenario/scenario.h"

namespace rodasolo {

// Returns the soil of a loaded file or text. It requires a `soil` key, since the default, rigid
// ground, is not what someone who asks for a soil means.
inline absl::StatusOr<v1::Soil> SoilOf(const absl::StatusOr<LoadedScenario>& loaded) {
  RODASOLO_RETURN_IF_ERROR(loaded.status());
  if (loaded->source.lines.contains("soil")) return loaded->scenario.soil();
  return loaded->source.Locate(
      Invalid("there is no `soil` key; write one, such as `soil: {bekker: {preset: dry_sand}}`"));
}

}  // namespace rodasolo
