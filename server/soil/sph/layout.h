// Keeps the plots where the windows are: it seeds soil ahead, and folds it back behind.
#pragma once

#include <span>
#include <vector>

#include "soil/sph/backend.h"
#include "soil/sph/plot.h"
#include "soil/sph/window.h"

namespace rodasolo::hybrid {

struct Claim {
  uint32_t wheel = 0;
  Window window;
  bool moved = false;  // Since the plots were last laid out.
};

// Also moves each particle that has left its plot into another, or into the land once it is down.
// Every bit of volume is accounted for. `claims` are by rising wheel.
absl::Status LayOut(std::span<const Claim> claims, const Seeder& seeder, Backend& backend,
                    std::vector<Plot>& plots);

}  // namespace rodasolo::hybrid
