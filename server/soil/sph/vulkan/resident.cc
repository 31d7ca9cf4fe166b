#include "soil/sph/vulkan/resident.h"

#include <bit>
#include <cstring>
#include <limits>
#include <vector>

namespace rodasolo::sph::vulkan {
namespace {

// The fields of each row, in order.
constexpr std::array<Field, kFields> kPackedFields = {
    kX,  kY,    kZ,   kContactRadius, kRefX, kRefY, kRefZ, kVolume, kVx,      kVy,
    kVz, kFree, kSxx, kSyy,           kSzz,  kSxy,  kSxz,  kSyz,    kOpening, kDamage};
static_assert(kFields == 4 * kRows);

// Bytes from the start of a domain to one of kPackedFields.
size_t OffsetOf(size_t particle, size_t packed_field) {
  const size_t row = particle / kGroupSize * kRows + packed_field / 4;
  return (row * kGroupSize + particle % kGroupSize) * sizeof(Float4) +
         packed_field % 4 * sizeof(float);
}

// The inverse of the mapping in bounds.comp.
float FromOrdered(int32_t ordered) {
  return std::bit_cast<float>(ordered ^ (ordered >> 31 & std::numeric_limits<int32_t>::max()));
}

}  // namespace

Particle Unpack(const Migrant& migrant) {
  const auto packed = std::bit_cast<Particle>(migrant.rows);
  Particle particle;
  for (int f = 0; f < kFields; ++f) particle[kPackedFields[f]] = packed[f];
  return particle;
}

void WriteParticles(Stream& stream, const Particles& particles, uint32_t first) {
  const int count = particles.size();
  std::byte* out = stream.Write(kParticlesBinding, ParticleBytes(first), ParticleBytes(count));
  for (int i = 0; i < count; ++i) {
    for (int f = 0; f < kFields; ++f) {
      std::memcpy(out + OffsetOf(i, f), particles[kPackedFields[f]] + i, sizeof(float));
    }
  }
}

Particles ReadParticles(Stream& stream, const ResidentParticles& resident) {
  stream.Begin();
  stream.Bind(kParticlesBinding, resident.buffer);
  const std::byte* in =
      stream.Read(kParticlesBinding, ParticleBytes(resident.first), ParticleBytes(resident.count));
  stream.Submit();
  Particles particles;
  particles.Resize(static_cast<int>(resident.count));
  for (uint32_t i = 0; i < resident.count; ++i) {
    for (int f = 0; f < kFields; ++f) {
      std::memcpy(particles[kPackedFields[f]] + i, in + OffsetOf(i, f), sizeof(float));
    }
  }
  return particles;
}

BoxMeasurement::BoxMeasurement(Stream& stream, std::span<ResidentParticles> domains)
    : stream_(stream), domains_(domains) {
  constexpr int32_t kMax = std::numeric_limits<int32_t>::max();
  constexpr OrderedBox kEmpty = {{kMax, kMax, kMax}, {~kMax, ~kMax, ~kMax}};
  stream.Upload(kBoundsBinding, std::vector(domains.size(), kEmpty));
}

void BoxMeasurement::SubmitAndCollect() {
  for (uint32_t p = 0; p < domains_.size(); ++p) {
    stream_.Dispatch("bounds", Range{domains_[p].first, domains_[p].count, p},
                     GroupsFor(domains_[p].count));
  }
  const auto* bounds = reinterpret_cast<const OrderedBox*>(
      stream_.Read(kBoundsBinding, 0, domains_.size() * sizeof(OrderedBox)));
  stream_.Submit();
  for (size_t p = 0; p < domains_.size(); ++p) {
    const bool is_empty = domains_[p].count == 0;
    for (int axis = 0; axis < 3; ++axis) {
      domains_[p].box.min()[axis] = is_empty ? 0 : FromOrdered(bounds[p].low[axis]);
      domains_[p].box.max()[axis] = is_empty ? 0 : FromOrdered(bounds[p].high[axis]);
    }
  }
}

}  // namespace rodasolo::sph::vulkan
