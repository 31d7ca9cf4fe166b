// Particles in the device's memory, and their way there and back.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "soil/sph/plot.h"
#include "soil/sph/vulkan/interface.h"
#include "soil/sph/vulkan/stream.h"

namespace rodasolo::hybrid {

// The plots of a layout share a buffer, in which they lie in their order.
struct ResidentParticles {
  std::shared_ptr<vulkan::Buffer> buffer;
  uint32_t first = 0;  // A multiple of kGroupSize.
  uint32_t count = 0;
  Eigen::AlignedBox3f box;  // m from the plot's origin. It may hold infinities and NaNs.
};

namespace vulkan {

constexpr uint32_t GroupsFor(size_t invocations) {
  return static_cast<uint32_t>((invocations + kGroupSize - 1) / kGroupSize);
}

// Of whole workgroups.
constexpr size_t ParticleBytes(size_t count) {
  return size_t{GroupsFor(count)} * kGroupSize * kRows * sizeof(Float4);
}

Particle Unpack(const Stray& stray);

// Copies the particles into kParticlesBinding, from index `first` to the end of a workgroup.
void WriteParticles(Stream& stream, const Particles& particles, uint32_t first);

// In a submission of its own.
Particles ReadParticles(Stream& stream, const ResidentParticles& resident);

// Measures the boxes of the plots in kParticlesBinding, at the end of a submission.
class BoxMeasurement {
 public:
  // Before the submission's first dispatch.
  BoxMeasurement(Stream& stream, std::span<ResidentParticles> plots);
  // Dispatches the measurement, submits the stream, and sets each plot's box.
  void SubmitAndCollect();

 private:
  Stream& stream_;
  std::span<ResidentParticles> plots_;
};

}  // namespace vulkan
}  // namespace rodasolo::hybrid
