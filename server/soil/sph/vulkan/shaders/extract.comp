// Hands the host each particle that is not over the floor of its plot's heir. They come in no fixed
// order, so the host sorts them by index.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "transfer.glsl"

void main() {
  if (gl_GlobalInvocationID.x >= transfer.count) return;
  const uint i = transfer.first + gl_GlobalInvocationID.x;
  const vec3 position = SOURCE(i, kPositionRow).xyz + transfer.shift.xyz;
  if (position.z > ColumnAt(position).bottom) return;
  const uint stray = atomicAdd(stray_indices[0], 1U);
  for (uint row = 0U; row < kRows; ++row) strays[stray].rows[row] = SOURCE(i, row);
  strays[stray].index = i;
}
