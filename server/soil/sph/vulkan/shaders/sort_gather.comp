// The last stage: copies each particle to its place. That is its rank by index within its cell, so
// the order of the atomic operations has no effect.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "substep.glsl"

void main() {
  const uint d = OwnDomain();
  if (!IsSorting(d)) return;
  const uint i = gl_GlobalInvocationID.x;
  const uint cell = sort_keys[i].cell;
  const uint offset = StartOffset(d);
  const uint begin = offset + cell_starts[cell];
  const uint end = offset + cell_starts[cell + 1U];
  uint to = begin;
  for (uint k = begin; k < end; ++k) to += uint(sort_keys[k].arrival < i);
  sort_keys[to].sorted_cell = cell;
  for (uint row = 0U; row < kRows; ++row) SOURCE(to, row) = PARTICLE(i, row);
}
