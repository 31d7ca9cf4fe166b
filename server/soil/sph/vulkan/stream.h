// Buffers, kernels and submissions on a Vulkan device. It hides the headers of Vulkan,
// which are slow to compile. As in Vulkan-Hpp, a call that fails throws a std::exception.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rodasolo::sph::vulkan {

struct Buffer;

// Records commands and runs them in order, each seeing all that the earlier ones wrote. One thread
// at a time may use it. All the streams of a process share one device.
class Stream {
 public:
  // The first loads Vulkan, and opens the best device: a discrete GPU, then an integrated or a
  // virtual one, and last one that the CPU emulates.
  Stream();
  ~Stream();

  const std::string& device_name() const;

  // Returns an unshared device buffer of at least that size, with undefined contents. It returns to
  // the pool when it is released.
  std::shared_ptr<Buffer> Allocate(size_t bytes);

  // Starts a submission, and drops any that was left unfinished.
  void Begin();

  // These three set a binding's buffer. They must precede the submission's first dispatch.
  void Bind(uint32_t binding, std::shared_ptr<Buffer> buffer);
  // Keeps the binding's buffer, and what it holds, if it is large enough.
  void Reserve(uint32_t binding, size_t bytes);
  // The same, in memory that the host can read after the submission.
  const std::byte* ReserveShared(uint32_t binding, size_t bytes);

  // The caller fills the result before the submission, and it is copied to the binding's buffer.
  std::byte* Write(uint32_t binding, size_t offset, size_t bytes);
  // The result is filled by the submission, and lasts until the next begins.
  const std::byte* Read(uint32_t binding, size_t offset, size_t bytes);
  // Reserves the bytes, and zeroes them.
  void Clear(uint32_t binding, size_t bytes);

  template <typename Item>
  void Upload(uint32_t binding, const std::vector<Item>& items) {
    Upload(binding, std::as_bytes(std::span(items)));
  }

  // `constants` are the shader's push constants.
  template <typename Constants>
  void Dispatch(std::string_view shader, const Constants& constants, uint32_t groups) {
    Select(shader, &constants, sizeof constants);
    Launch(groups);
  }
  // The number of workgroups is read from a buffer, when the dispatch starts.
  template <typename Constants>
  void DispatchIndirect(std::string_view shader, const Constants& constants, uint32_t binding,
                        size_t offset) {
    Select(shader, &constants, sizeof constants);
    LaunchIndirect(binding, offset);
  }

  // Waits for the commands to finish.
  void Submit();

 private:
  struct Parts;

  void Upload(uint32_t binding, std::span<const std::byte> bytes);
  void Select(std::string_view shader, const void* constants, uint32_t size);
  void Launch(uint32_t groups);
  void LaunchIndirect(uint32_t binding, size_t offset);

  std::unique_ptr<Parts> parts_;
};

}  // namespace rodasolo::sph::vulkan
