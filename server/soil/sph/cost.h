// Refuses, before any work, what could not run.
#pragma once

#include <span>

#include "absl/status/status.h"
#include "boundary/wheel_state.h"
#include "soil/sph/settings.h"

namespace rodasolo::hybrid {

// Reads only the wheels' shapes and carried masses. `dt` is in s, and `gravity` in m/s². An error
// continues "soil hybrid ".
absl::Status CheckCost(std::span<const WheelState> wheels, double dt, double gravity,
                       const Settings& settings);

// It is 0 for more particles than CheckCost allows, so that its more helpful error is given.
uint64_t BytesNeeded(std::span<const WheelState> wheels, double dt, const Settings& settings);

}  // namespace rodasolo::hybrid
