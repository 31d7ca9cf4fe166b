// The three loops that a particle soil spends its time in, on the processor. The shaders in vulkan/
// do the same arithmetic, and tests/tools/gpu holds the two together.
//
// Each has one particle to a lane, reads only what an earlier loop wrote, and writes only its own
// particle, as a GPU kernel would. A particle sums over its neighbours in their order, with no
// fused or approximate operation. So the bits depend on neither the threads nor the SIMD target.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "soil/sph/law.h"
#include "soil/sph/particles.h"

namespace rodasolo::hybrid {

inline constexpr int kBlock = 8;  // Particles whose pairs are stored side by side.
inline constexpr int kChunkBlocks = 32;
inline constexpr int kChunk = kBlock * kChunkBlocks;  // Particles in one thread's task.

// One neighbour for each particle of a block. A particle that has run out names itself.
struct alignas(32) Pairs {
  std::array<int32_t, kBlock> other;
  std::array<std::array<float, kBlock>, 3> gradient;  // 1/m; the kernel's, times a spacing cubed.
};

struct Chunk {
  int first = 0;                            // Particle.
  int blocks = 0;                           // At most kChunkBlocks.
  std::vector<Pairs> pairs;                 // Block after block; it may be longer than they need.
  std::array<int, kChunkBlocks + 1> start;  // Of each block's pairs.
  float drift = 0;                          // m²; the most that a particle is from its site.
};

// What neighbours read, packed so that one load fetches four numbers.
struct alignas(16) Quad {
  std::array<float, 4> values;
};

// All that a kernel sees. Arrays run a block past the last whole block.
struct KernelData : FlowConstants {
  int count = 0;
  std::array<float*, kFields> fields;
  std::array<float*, 3> openness;  // 1/m; the sum of volume × gradient, which is 0 in the bulk.
  std::array<float*, 3> drag;      // m/s², of the viscosity.
  float* swelling = nullptr;    // 1/s; the strain rate that undoes any packing that was not felt.
  const Quad* sites = nullptr;  // With the volume.
  Quad* velocities = nullptr;   // With the volume.
  Quad* stresses = nullptr;     // Two each, times the volume.

  // Particles are sorted by cell. Cells run along x, then z, then y, with empty ones all round.
  const int32_t* cell_of = nullptr;
  const int32_t* cell_start = nullptr;
  int z_stride = 0;
  int y_stride = 0;
};

// Lists each particle's neighbours with their gradients, and eases apart any that are too close.
void FindPairs(const KernelData& data, Chunk& chunk);
// From velocities to stresses.
void UpdateStress(const KernelData& data, const Chunk& chunk);
// From stresses to velocities and positions.
void UpdateMotion(const KernelData& data, Chunk& chunk);

// Those that this build has and this processor runs, best first, such as "avx2" and "scalar".
std::vector<std::string> SimdTargets();
std::string CurrentSimdTarget();
// For the whole process. Returns whether it is one of SimdTargets().
bool UseSimdTarget(const std::string& name);

}  // namespace rodasolo::hybrid
