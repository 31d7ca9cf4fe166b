#include "net/soil_key.h"

#include "base/error.h"

namespace rodasolo {

absl::StatusOr<v1::Soil> SoilOf(const absl::StatusOr<LoadedScenario>& loaded) {
  RODASOLO_RETURN_IF_ERROR(loaded.status());
  if (loaded->source.lines.contains("soil")) return loaded->scenario.soil();
  return loaded->source.Locate(
      Invalid("there is no `soil` key; write one, such as `soil: {bekker: {preset: dry_sand}}`"));
}

}  // namespace rodasolo
