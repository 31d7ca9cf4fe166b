// The backend that keeps the particles on a GPU, through Vulkan. docs/gpu.md describes it.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "soil/sph/backend.h"

namespace rodasolo::sph {

// FAILED_PRECONDITION if this machine has no device that can run it.
absl::StatusOr<std::unique_ptr<Backend>> MakeVulkanBackend();

// As its driver names it.
absl::StatusOr<std::string> VulkanDeviceName();

}  // namespace rodasolo::sph
