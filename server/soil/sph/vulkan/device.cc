#include "soil/sph/vulkan/device.h"

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <vector>

#include "soil/sph/vulkan/interface.h"
#include "soil/sph/vulkan/shaders.h"

namespace rodasolo::sph::vulkan {
namespace {

constexpr uint32_t kPushConstantBytes = 128;  // Every device has this many.

// The lower, the better.
ptrdiff_t RankOf(const vk::raii::PhysicalDevice& device) {
  using Type = vk::PhysicalDeviceType;
  constexpr std::array kOrder = {Type::eDiscreteGpu, Type::eIntegratedGpu, Type::eVirtualGpu};
  return std::ranges::find(kOrder, device.getProperties().deviceType) - kOrder.begin();
}

// Absent if the device cannot run the shaders.
std::optional<uint32_t> ComputeFamilyOf(const vk::raii::PhysicalDevice& device) {
  const vk::PhysicalDeviceProperties properties = device.getProperties();
  if (properties.apiVersion < VK_API_VERSION_1_1 ||
      properties.limits.maxPerStageDescriptorStorageBuffers < kBindings) {
    return std::nullopt;
  }
  const std::vector<vk::QueueFamilyProperties> families = device.getQueueFamilyProperties();
  for (uint32_t family = 0; family < families.size(); ++family) {
    if (families[family].queueFlags & vk::QueueFlagBits::eCompute) return family;
  }
  return std::nullopt;
}

}  // namespace

std::shared_ptr<Device> Device::Shared() {
  // It is kept to the end, since opening it takes long, and a driver may be unloaded before a
  // static destructor runs.
  static auto& shared = *new std::shared_ptr<Device>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (shared == nullptr || shared->lost_) shared = std::make_shared<Device>();
  return shared;
}

Device::Device() {
  const vk::ApplicationInfo application("rodasolo", 0, nullptr, 0, VK_API_VERSION_1_1);
  instance_ = context_.createInstance(vk::InstanceCreateInfo({}, &application));
  ChoosePhysicalDevice();
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue({}, queue_family_, 1, &priority);
  device_ = physical_.createDevice(vk::DeviceCreateInfo({}, queue));
  queue_ = device_.getQueue(queue_family_, 0);
  MakePipelines();
}

void Device::ChoosePhysicalDevice() {
  std::vector<vk::raii::PhysicalDevice> devices = instance_.enumeratePhysicalDevices();
  std::erase_if(devices, [](const auto& device) { return !ComputeFamilyOf(device); });
  if (devices.empty()) {
    throw std::runtime_error("none has Vulkan 1.1, a compute queue and " +
                             std::to_string(kBindings) + " storage buffers");
  }
  physical_ = std::move(*std::ranges::min_element(devices, {}, RankOf));
  const vk::PhysicalDeviceProperties properties = physical_.getProperties();
  name_ = properties.deviceName.data();
  max_buffer_size_ = properties.limits.maxStorageBufferRange;
  queue_family_ = *ComputeFamilyOf(physical_);
}

void Device::MakePipelines() {
  constexpr auto kStage = vk::ShaderStageFlagBits::eCompute;
  std::array<vk::DescriptorSetLayoutBinding, kBindings> bindings;
  for (uint32_t index = 0; index < kBindings; ++index) {
    bindings[index] = {index, vk::DescriptorType::eStorageBuffer, 1, kStage};
  }
  set_layout_ = device_.createDescriptorSetLayout(vk::DescriptorSetLayoutCreateInfo({}, bindings));
  const vk::PushConstantRange constants(kStage, 0, kPushConstantBytes);
  pipeline_layout_ =
      device_.createPipelineLayout(vk::PipelineLayoutCreateInfo({}, *set_layout_, constants));
  for (const Shader& shader : AllShaders()) {
    const vk::raii::ShaderModule module = device_.createShaderModule(
        vk::ShaderModuleCreateInfo({}, shader.code.size_bytes(), shader.code.data()));
    const vk::ComputePipelineCreateInfo pipeline({}, {{}, kStage, *module, "main"},
                                                 *pipeline_layout_);
    pipelines_.emplace(shader.name, device_.createComputePipeline(nullptr, pipeline));
  }
}

vk::raii::DeviceMemory Device::Allocate(const vk::MemoryRequirements& needs, bool mappable) const {
  using Flag = vk::MemoryPropertyFlagBits;
  const vk::MemoryPropertyFlags required =
      mappable ? Flag::eHostVisible | Flag::eHostCoherent : Flag::eDeviceLocal;
  const vk::PhysicalDeviceMemoryProperties memory = physical_.getMemoryProperties();
  for (const auto wanted : {mappable ? required | Flag::eHostCached : required, required}) {
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((needs.memoryTypeBits >> type & 1) != 0 &&
          (memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
        return device_.allocateMemory({needs.size, type});
      }
    }
  }
  throw std::runtime_error("it has no memory for a storage buffer");
}

void Device::Run(vk::CommandBuffer commands, vk::Fence done) {
  try {
    {
      const std::scoped_lock lock(queue_mutex_);
      queue_.submit(vk::SubmitInfo().setCommandBuffers(commands), done);
    }
    while (device_.waitForFences(done, VK_TRUE, UINT64_MAX) == vk::Result::eTimeout) continue;
    device_.resetFences(done);
  } catch (const vk::DeviceLostError&) {
    lost_ = true;
    throw;
  }
}

}  // namespace rodasolo::sph::vulkan
