#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "soil/bekker/parameters.h"

namespace rodasolo {

struct BekkerPreset {
  std::string_view name;
  BekkerParameters parameters;  // As published, with the textbook's refinements.
  // The gravity at which kphi was measured, in m/s². Absent for a cohesive soil, whose stiffness
  // does not depend on its weight.
  std::optional<double> gravity = kEarthGravity;

  // The default model, whose constants were fitted to measured wheels and rovers.
  BekkerParameters WithFittedConstants() const;
};

std::span<const BekkerPreset> BekkerPresets();

// Returns null for an unknown name.
const BekkerPreset* FindBekkerPreset(std::string_view name);

}  // namespace rodasolo
