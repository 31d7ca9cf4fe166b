// The Vulkan device that the process computes on, with a pipeline for each shader.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

// Vulkan-Hpp then opens the loader at run time, and the program links no Vulkan library.
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_raii.hpp>

namespace rodasolo::sph::vulkan {

// Any thread may use it. A call that fails throws a std::exception.
class Device {
 public:
  // It is opened at the first call, and again if it has been lost.
  static std::shared_ptr<Device> Shared();

  Device();

  const std::string& name() const { return name_; }
  // The most bytes that a shader can address in one buffer.
  size_t max_buffer_size() const { return max_buffer_size_; }
  uint32_t queue_family() const { return queue_family_; }
  const vk::raii::Device& handle() const { return device_; }
  vk::DescriptorSetLayout set_layout() const { return *set_layout_; }
  vk::PipelineLayout pipeline_layout() const { return *pipeline_layout_; }
  vk::Pipeline PipelineOf(std::string_view shader) const { return *pipelines_.at(shader); }

  // Memory that the host can map needs no flushing, and is cached where the device allows.
  vk::raii::DeviceMemory Allocate(const vk::MemoryRequirements& needs, bool mappable) const;

  // Submits the commands, and waits for them. `done` must be unsignalled, and is left so.
  void Run(vk::CommandBuffer commands, vk::Fence done);

 private:
  void ChoosePhysicalDevice();
  void MakePipelines();

  vk::raii::Context context_;
  vk::raii::Instance instance_ = nullptr;
  vk::raii::PhysicalDevice physical_ = nullptr;
  std::string name_;
  size_t max_buffer_size_ = 0;
  uint32_t queue_family_ = 0;
  vk::raii::Device device_ = nullptr;
  vk::raii::DescriptorSetLayout set_layout_ = nullptr;
  vk::raii::PipelineLayout pipeline_layout_ = nullptr;
  std::map<std::string_view, vk::raii::Pipeline> pipelines_;
  std::mutex queue_mutex_;
  vk::raii::Queue queue_ = nullptr;
  std::atomic<bool> lost_ = false;
};

}  // namespace rodasolo::sph::vulkan
