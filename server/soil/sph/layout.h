// Makes the domains follow the windows, by seeding particles ahead and depositing them behind.
#pragma once

#include <span>
#include <vector>

#include "soil/sph/backend.h"
#include "soil/sph/domain.h"
#include "soil/sph/window.h"

namespace rodasolo::sph {

struct WindowRequest {
  uint32_t wheel = 0;
  Window window;
  bool moved = false;  // Since the last layout.
};

// Also moves each particle that has left its domain into another, or into the height map once it
// has landed. Volume is conserved. `requests` are sorted by wheel.
absl::Status LayOut(std::span<const WindowRequest> requests, const Seeder& seeder, Backend& backend,
                    std::vector<Domain>& domains);

}  // namespace rodasolo::sph
