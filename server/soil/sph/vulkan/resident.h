// Particles in the device's memory.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "soil/sph/backend.h"
#include "soil/sph/vulkan/interface.h"
#include "soil/sph/vulkan/stream.h"

namespace rodasolo::sph {

// The domains of a layout share one buffer, in their order.
struct ResidentParticles {
  std::shared_ptr<vulkan::Buffer> buffer;
  uint32_t first = 0;  // A multiple of kGroupSize.
  uint32_t count = 0;
  Eigen::AlignedBox3f box;  // m from the domain's origin. It may hold infinities and NaNs.
};

namespace vulkan {

constexpr uint32_t GroupsFor(size_t invocations) {
  return static_cast<uint32_t>((invocations + kGroupSize - 1) / kGroupSize);
}

// Of whole workgroups.
constexpr size_t ParticleBytes(size_t count) {
  return size_t{GroupsFor(count)} * kGroupSize * kRows * sizeof(Float4);
}

Particle Unpack(const Migrant& migrant);

// Implements Backend::Relocate. The next layout gets its own buffer, so the old one stays valid.
void RelocateOnDevice(Stream& stream, const Relocation& relocation,
                      absl::FunctionRef<void()> place);

// Implements Backend::Advance. Returns false as soon as a particle is not within `max_coordinate`
// (m) of its domain's origin along every axis.
bool AdvanceOnDevice(Stream& stream, const SoilStep& step, float max_coordinate);

// Copies the particles into kParticlesBinding, from index `first` to the end of a workgroup.
void WriteParticles(Stream& stream, const Particles& particles, uint32_t first);

// In a submission of its own.
Particles ReadParticles(Stream& stream, const ResidentParticles& resident);

// Measures the boxes of the domains in kParticlesBinding, at the end of a submission.
class BoxMeasurement {
 public:
  // Before the submission's first dispatch.
  BoxMeasurement(Stream& stream, std::span<ResidentParticles> domains);
  void SubmitAndCollect();

 private:
  Stream& stream_;
  std::span<ResidentParticles> domains_;
};

}  // namespace vulkan
}  // namespace rodasolo::sph
