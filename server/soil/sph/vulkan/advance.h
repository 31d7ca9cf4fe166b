// Moves resident particles through a step. All the plots share each dispatch.
#pragma once

#include "soil/sph/backend.h"
#include "soil/sph/vulkan/stream.h"

namespace rodasolo::hybrid::vulkan {

// As Backend::Advance. It stops, and returns false, once a particle is not within `max_coordinate`
// (m) of its plot's origin along every axis.
bool AdvanceOnDevice(Stream& stream, const SoilStep& step, float max_coordinate);

}  // namespace rodasolo::hybrid::vulkan
