// The second stage: the prefix sum of the counts. A workgroup takes one tile of cells.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "substep.glsl"

shared uint before_tile;
shared uint sums[kGroupSize];

void main() {
  const uint lane = gl_LocalInvocationID.x;
  const uint first = gl_GlobalInvocationID.x * kCellsPerInvocation;
  uint counts[kCellsPerInvocation];
  uint own = 0U;
  for (uint k = 0U; k < kCellsPerInvocation; ++k) {
    counts[k] = cell_counts[first + k];
    own += counts[k];
  }
  sums[lane] = own;
  if (lane == 0U) before_tile = 0U;
  barrier();
  for (uint tile = lane; tile < gl_WorkGroupID.x; tile += kGroupSize) {
    atomicAdd(before_tile, cell_counts[TileCountOf(tile)]);
  }
  // Hillis and Steele's scan.
  uint sum = own;
  for (uint stride = 1U; stride < kGroupSize; stride *= 2U) {
    if (lane >= stride) sum += sums[lane - stride];
    barrier();
    sums[lane] = sum;
    barrier();
  }
  uint start = before_tile + sum - own;
  for (uint k = 0U; k < kCellsPerInvocation; ++k) {
    cell_starts[first + k] = start;
    start += counts[k];
  }
}
