// Makes the domains follow the windows, by seeding particles ahead and depositing them behind.
#pragma once

#include <span>
#include <vector>

#include "soil/sph/backend.h"
#include "soil/sph/domain.h"
#include "soil/sph/window.h"

namespace rodasolo::sph {

struct WindowRequest {
  uint32_t id = 0;  // Of its wheel or body.
  Window window;
  bool moved = false;  // Since the last layout.
  bool is_body = false;
};

// Also moves each particle that has left its domain into another, or into the height map once it
// has landed. Volume is conserved. `requests` have the wheels and then the bodies, each by id.
absl::Status LayOut(std::span<const WindowRequest> requests, const Seeder& seeder, Backend& backend,
                    std::vector<Domain>& domains);

}  // namespace rodasolo::sph
