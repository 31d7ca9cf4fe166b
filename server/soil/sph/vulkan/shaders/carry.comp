// Copies the particles that are not migrants to the successor domain, in order, and fixes its
// boundary as FixBoundary does.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "transfer.glsl"

// How many of the domain's migrants have an index under `i`.
uint MigrantsBefore(uint i) {
  uint low = 0U;
  uint high = transfer.migrants;
  while (low < high) {
    const uint middle = (low + high) / 2U;
    if (migrant_indices[transfer.first_migrant + middle] < i) {
      low = middle + 1U;
    } else {
      high = middle;
    }
  }
  return low;
}

void main() {
  if (gl_GlobalInvocationID.x >= transfer.count) return;
  const uint i = transfer.first + gl_GlobalInvocationID.x;
  const uint gone = MigrantsBefore(i);
  if (gone < transfer.migrants && migrant_indices[transfer.first_migrant + gone] == i) return;

  const vec4 shift = vec4(transfer.shift.xyz, 0);
  const vec4 position = SOURCE(i, kPositionRow) + shift;
  const vec4 history = SOURCE(i, kHistoryRow);
  vec4 velocity = SOURCE(i, kVelocityRow);
  if (transfer.fixes_boundary != 0U) {
    const float height = ColumnAt(position.xyz).floor_top;
    const bool flying =
        history.z > 0 && dot(velocity.xyz, velocity.xyz) > transfer.squared_flying_speed;
    const bool is_fixed = height == kNoHeight ? !flying : position.z < height;
    velocity = is_fixed ? vec4(0) : vec4(velocity.xyz, 1);
  }
  const uint to = transfer.destination + gl_GlobalInvocationID.x - gone;
  PARTICLE(to, kPositionRow) = position;
  PARTICLE(to, kRefRow) = SOURCE(i, kRefRow) + shift;
  PARTICLE(to, kVelocityRow) = velocity;
  PARTICLE(to, kStressRow) = SOURCE(i, kStressRow);
  PARTICLE(to, kHistoryRow) = history;
}
