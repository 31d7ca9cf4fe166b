// Extracts the migrants: the particles that are not above the floor of their domain's successor.
// Their order is undefined, so the host sorts them by index.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "transfer.glsl"

void main() {
  if (gl_GlobalInvocationID.x >= transfer.count) return;
  const uint i = transfer.first + gl_GlobalInvocationID.x;
  const vec3 position = SOURCE(i, kPositionRow).xyz + transfer.shift.xyz;
  if (position.z > ColumnAt(position).bottom) return;
  const uint migrant = atomicAdd(migrant_indices[0], 1U);
  for (uint row = 0U; row < kRows; ++row) migrants[migrant].rows[row] = SOURCE(i, row);
  migrants[migrant].index = i;
}
