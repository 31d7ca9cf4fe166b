// The CPU's three SPH kernels. The shaders in vulkan/ do the same arithmetic, and tests/tools/gpu
// checks that they agree.
//
// Each has one particle per lane, reads only what an earlier kernel wrote, and writes only its own
// particle. Neighbours are summed in order, with no fused or approximate operation, so the bits do
// not depend on the thread count or the SIMD target.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "soil/sph/law.h"
#include "soil/sph/particles.h"

namespace rodasolo::sph {

inline constexpr int kBlock = 8;  // Particles whose pairs are stored side by side.
inline constexpr int kChunkBlocks = 32;
inline constexpr int kChunk = kBlock * kChunkBlocks;  // Particles in one thread's task.

// One neighbour for each particle of a block. Shorter lists are padded with the particle itself.
struct alignas(32) Pairs {
  std::array<int32_t, kBlock> other;
  std::array<std::array<float, kBlock>, 3> gradient;  // 1/m; the kernel's, times a spacing cubed.
};

struct Chunk {
  int first = 0;                            // Particle.
  int blocks = 0;                           // At most kChunkBlocks.
  std::vector<Pairs> pairs;                 // Block after block; it may be longer than they need.
  std::array<int, kChunkBlocks + 1> start;  // Of each block's pairs.
  float drift = 0;                          // m²; the largest squared drift since the search.
};

// What neighbours read, packed so that one load fetches four numbers.
struct alignas(16) Quad {
  std::array<float, 4> values;
};

// The kernels' inputs and outputs. Arrays are padded by one block.
struct KernelData : SolverConstants {
  int count = 0;
  std::array<float*, kFields> fields;
  std::array<float*, 3> gradient_sum;  // 1/m; the sum of volume × gradient, which is 0 in the bulk.
  std::array<float*, 3> drag;          // m/s², of the viscosity.
  float* expansion = nullptr;          // 1/s; the strain rate of the density correction.
  const Quad* refs = nullptr;          // With the volume.
  Quad* velocities = nullptr;          // With the volume.
  Quad* stresses = nullptr;            // Two each, times the volume.

  // Particles are sorted by cell. Cells run along x, then z, then y, with empty ones all round.
  const int32_t* cell_of = nullptr;
  const int32_t* cell_start = nullptr;
  int z_stride = 0;
  int y_stride = 0;
};

// Builds the neighbour lists and their gradients, and shifts overlapping particles apart.
void FindPairs(const KernelData& data, Chunk& chunk);
// From velocities to stresses.
void UpdateStress(const KernelData& data, const Chunk& chunk);
// From stresses to velocities and positions.
void UpdateMotion(const KernelData& data, Chunk& chunk);

// The targets that this build and CPU support, best first, such as "avx2" and "scalar".
std::vector<std::string> SimdTargets();
std::string CurrentSimdTarget();
// Applies to the whole process. Returns false for an unknown name.
bool UseSimdTarget(const std::string& name);

}  // namespace rodasolo::sph
