#include "soil/sph/vulkan/stream.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "soil/sph/vulkan/device.h"
#include "soil/sph/vulkan/interface.h"

namespace rodasolo::sph::vulkan {
namespace {

constexpr size_t kMinBufferBytes = 4096;
constexpr size_t kStagingAlignment = 64;

// Leaves room to grow, since an allocation takes as long as a step.
size_t CapacityFor(size_t bytes, const Device& device) {
  const size_t limit = device.max_buffer_size();
  if (bytes > limit) {
    throw std::length_error("its particles need a buffer of " + std::to_string(bytes >> 20) +
                            " MiB, and the device allows " + std::to_string(limit >> 20) +
                            " MiB; raise soil.hybrid.spacing");
  }
  return std::clamp(bytes + bytes / 4, kMinBufferBytes, limit);
}

}  // namespace

struct Buffer {
  Buffer(std::shared_ptr<const Device> owner, size_t bytes, bool mappable)
      : device(std::move(owner)), size(CapacityFor(bytes, *device)) {
    using Usage = vk::BufferUsageFlagBits;
    handle = device->handle().createBuffer(
        vk::BufferCreateInfo({}, size,
                             Usage::eStorageBuffer | Usage::eIndirectBuffer | Usage::eTransferSrc |
                                 Usage::eTransferDst));
    memory = device->Allocate(handle.getMemoryRequirements(), mappable);
    handle.bindMemory(*memory, 0);
    if (mappable) mapped = static_cast<std::byte*>(memory.mapMemory(0, VK_WHOLE_SIZE));
  }

  std::shared_ptr<const Device> device;
  size_t size;  // Bytes.
  vk::raii::DeviceMemory memory = nullptr;
  vk::raii::Buffer handle = nullptr;
  std::byte* mapped = nullptr;
};

struct Stream::Parts {
  Parts() {
    const vk::raii::Device& handle = device->handle();
    command_pool = handle.createCommandPool(vk::CommandPoolCreateInfo({}, device->queue_family()));
    commands = std::move(
        handle.allocateCommandBuffers({*command_pool, vk::CommandBufferLevel::ePrimary, 1})[0]);
    const vk::DescriptorPoolSize sizes(vk::DescriptorType::eStorageBuffer, kBindings);
    descriptor_pool = handle.createDescriptorPool(vk::DescriptorPoolCreateInfo(
        vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet, 1, sizes));
    const vk::DescriptorSetLayout layout = device->set_layout();
    descriptors = std::move(
        handle.allocateDescriptorSets(vk::DescriptorSetAllocateInfo(*descriptor_pool, layout))[0]);
    done = handle.createFence({});
  }

  // Makes all that was written so far visible to the stage that comes next.
  void Barrier(vk::PipelineStageFlags next, vk::AccessFlags access) const {
    using Stage = vk::PipelineStageFlagBits;
    using Access = vk::AccessFlagBits;
    commands.pipelineBarrier(
        Stage::eComputeShader | Stage::eTransfer | Stage::eDrawIndirect, next, {},
        vk::MemoryBarrier(Access::eShaderWrite | Access::eTransferWrite, access), {}, {});
  }

  void BeforeTransfer() const {
    Barrier(vk::PipelineStageFlagBits::eTransfer,
            vk::AccessFlagBits::eTransferRead | vk::AccessFlagBits::eTransferWrite);
  }

  // Reserves bytes in the last staging buffer, and returns their offset.
  size_t Stage(size_t bytes) {
    if (staging.empty() || staged + bytes > staging.back()->size) {
      const size_t doubled = staging.empty() ? 0 : 2 * staging.back()->size;
      staging.push_back(std::make_unique<Buffer>(
          device, std::max(bytes, std::min(doubled, device->max_buffer_size())), true));
      staged = 0;
    }
    return std::exchange(staged, staged + (bytes / kStagingAlignment + 1) * kStagingAlignment);
  }

  void Reserve(uint32_t binding, size_t bytes, bool mappable) {
    std::shared_ptr<Buffer>& buffer = bound[binding];
    if (buffer != nullptr && buffer->size >= bytes) return;
    buffer = nullptr;  // Its memory is freed first.
    buffer = std::make_shared<Buffer>(device, bytes, mappable);
  }

  void BindDescriptors() const {
    std::array<vk::DescriptorBufferInfo, kBindings> buffers;
    std::vector<vk::WriteDescriptorSet> writes;
    for (uint32_t binding = 0; binding < kBindings; ++binding) {
      if (bound[binding] == nullptr) continue;
      buffers[binding] = vk::DescriptorBufferInfo(*bound[binding]->handle, 0, VK_WHOLE_SIZE);
      writes.emplace_back(*descriptors, binding, 0, 1, vk::DescriptorType::eStorageBuffer, nullptr,
                          &buffers[binding]);
    }
    device->handle().updateDescriptorSets(writes, {});
    commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, device->pipeline_layout(), 0,
                                *descriptors, {});
  }

  std::shared_ptr<Device> device = Device::Shared();
  std::array<std::shared_ptr<Buffer>, kBindings> bound;
  std::vector<std::shared_ptr<Buffer>> pool;  // Of Allocate.
  // Earlier ones are kept until the next submission begins, since this one's commands use them.
  std::vector<std::unique_ptr<Buffer>> staging;
  size_t staged = 0;  // Bytes of the last.
  bool has_dispatched = false;

  vk::raii::CommandPool command_pool = nullptr;
  vk::raii::CommandBuffer commands = nullptr;
  vk::raii::DescriptorPool descriptor_pool = nullptr;
  vk::raii::DescriptorSet descriptors = nullptr;
  vk::raii::Fence done = nullptr;
};

Stream::Stream() : parts_(std::make_unique<Parts>()) {}
Stream::~Stream() = default;

const std::string& Stream::device_name() const { return parts_->device->name(); }

std::shared_ptr<Buffer> Stream::Allocate(size_t bytes) {
  std::vector<std::shared_ptr<Buffer>>& pool = parts_->pool;
  const auto is_free = [](const std::shared_ptr<Buffer>& buffer) {
    return buffer.use_count() == 1;
  };
  std::erase_if(pool, [&](const auto& buffer) { return is_free(buffer) && buffer->size < bytes; });
  if (const auto free = std::ranges::find_if(pool, is_free); free != pool.end()) return *free;
  return pool.emplace_back(std::make_shared<Buffer>(parts_->device, bytes, false));
}

void Stream::Begin() {
  Parts& parts = *parts_;
  parts.command_pool.reset();
  if (!parts.staging.empty()) parts.staging.erase(parts.staging.begin(), parts.staging.end() - 1);
  parts.staged = 0;
  parts.has_dispatched = false;
  parts.commands.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
}

void Stream::Bind(uint32_t binding, std::shared_ptr<Buffer> buffer) {
  parts_->bound[binding] = std::move(buffer);
}

void Stream::Reserve(uint32_t binding, size_t bytes) { parts_->Reserve(binding, bytes, false); }

const std::byte* Stream::ReserveShared(uint32_t binding, size_t bytes) {
  parts_->Reserve(binding, bytes, true);
  return parts_->bound[binding]->mapped;
}

std::byte* Stream::Write(uint32_t binding, size_t offset, size_t bytes) {
  if (bytes == 0) return nullptr;
  const size_t at = parts_->Stage(bytes);
  const Buffer& staging = *parts_->staging.back();
  parts_->BeforeTransfer();
  parts_->commands.copyBuffer(*staging.handle, *parts_->bound[binding]->handle,
                              vk::BufferCopy(at, offset, bytes));
  return staging.mapped + at;
}

const std::byte* Stream::Read(uint32_t binding, size_t offset, size_t bytes) {
  if (bytes == 0) return nullptr;
  const size_t at = parts_->Stage(bytes);
  const Buffer& staging = *parts_->staging.back();
  parts_->BeforeTransfer();
  parts_->commands.copyBuffer(*parts_->bound[binding]->handle, *staging.handle,
                              vk::BufferCopy(offset, at, bytes));
  return staging.mapped + at;
}

void Stream::Clear(uint32_t binding, size_t bytes) {
  Reserve(binding, bytes);
  if (bytes == 0) return;
  parts_->BeforeTransfer();
  parts_->commands.fillBuffer(*parts_->bound[binding]->handle, 0, bytes, 0);
}

void Stream::Upload(uint32_t binding, std::span<const std::byte> bytes) {
  Reserve(binding, bytes.size());
  std::ranges::copy(bytes, Write(binding, 0, bytes.size()));
}

void Stream::Select(std::string_view shader, const void* constants, uint32_t size) {
  Parts& parts = *parts_;
  if (!std::exchange(parts.has_dispatched, true)) parts.BindDescriptors();
  parts.commands.bindPipeline(vk::PipelineBindPoint::eCompute, parts.device->PipelineOf(shader));
  parts.commands.pushConstants<std::byte>(parts.device->pipeline_layout(),
                                          vk::ShaderStageFlagBits::eCompute, 0,
                                          {size, static_cast<const std::byte*>(constants)});
}

void Stream::Launch(uint32_t groups) {
  if (groups == 0) return;
  parts_->Barrier(vk::PipelineStageFlagBits::eComputeShader,
                  vk::AccessFlagBits::eShaderRead | vk::AccessFlagBits::eShaderWrite);
  parts_->commands.dispatch(groups, 1, 1);
}

void Stream::LaunchIndirect(uint32_t binding, size_t offset) {
  using Access = vk::AccessFlagBits;
  parts_->Barrier(
      vk::PipelineStageFlagBits::eComputeShader | vk::PipelineStageFlagBits::eDrawIndirect,
      Access::eShaderRead | Access::eShaderWrite | Access::eIndirectCommandRead);
  parts_->commands.dispatchIndirect(*parts_->bound[binding]->handle, offset);
}

void Stream::Submit() {
  parts_->Barrier(vk::PipelineStageFlagBits::eHost, vk::AccessFlagBits::eHostRead);
  parts_->commands.end();
  parts_->device->Run(*parts_->commands, *parts_->done);
}

}  // namespace rodasolo::sph::vulkan
