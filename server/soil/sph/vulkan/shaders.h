// The files of shaders/, compiled to SPIR-V. The build generates the definition.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace rodasolo::sph::vulkan {

struct Shader {
  std::string_view name;  // Its file's, less ".comp".
  std::span<const uint32_t> code;
};

std::span<const Shader> AllShaders();

}  // namespace rodasolo::sph::vulkan
