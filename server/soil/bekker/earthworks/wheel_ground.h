#pragma once

#include "boundary/wheel_state.h"
#include "soil/bekker/earthworks/earthworks.h"

namespace rodasolo::bekker {

// Sets `reshaped` to the wheel, with its ground replaced by the tangent plane of the earthworks
// under it. Returns false, and leaves it alone, where the terrain has not been reshaped.
bool PlaceOnEarthworks(const WheelState& wheel, const Surface& terrain,
                       const Earthworks& earthworks, WheelState& reshaped);

}  // namespace rodasolo::bekker
