// The third stage: lists the particles of each cell, in no fixed order, and clears the counts.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "substep.glsl"

void main() {
  const uint d = OwnDomain();
  if (!IsSorting(d)) return;
  const uint i = gl_GlobalInvocationID.x;
  const uint cell = sort_keys[i].cell;
  const uint place = atomicAdd(cell_counts[cell], uint(-1)) - 1U;
  sort_keys[StartOffset(d) + cell_starts[cell] + place].arrival = i;
  if (place == 0U) atomicExchange(cell_counts[TileCountOf(cell / kTileCells)], 0U);
}
