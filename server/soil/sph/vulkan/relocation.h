// Takes resident particles from one layout to the next. Only those that leave a plot visit the
// host.
#pragma once

#include "soil/sph/backend.h"
#include "soil/sph/vulkan/stream.h"

namespace rodasolo::hybrid::vulkan {

// As Backend::Relocate. The next layout gets a buffer of its own, so the last is left whole.
void RelocateOnDevice(Stream& stream, const Relocation& relocation,
                      absl::FunctionRef<void()> place);

}  // namespace rodasolo::hybrid::vulkan
