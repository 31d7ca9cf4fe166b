// Moves the particles that are not strays into the heir, in their order, and holds its edges as
// HoldEdges does.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "transfer.glsl"

// How many of the plot's strays have an index under `i`.
uint StraysBefore(uint i) {
  uint low = 0U;
  uint high = transfer.strays;
  while (low < high) {
    const uint middle = (low + high) / 2U;
    if (stray_indices[transfer.first_stray + middle] < i) {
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
  const uint gone = StraysBefore(i);
  if (gone < transfer.strays && stray_indices[transfer.first_stray + gone] == i) return;

  const vec4 shift = vec4(transfer.shift.xyz, 0);
  const vec4 position = SOURCE(i, kPositionRow) + shift;
  const vec4 history = SOURCE(i, kHistoryRow);
  vec4 velocity = SOURCE(i, kVelocityRow);
  if (transfer.holds_edges != 0U) {
    const float height = ColumnAt(position.xyz).hold;
    const bool flying =
        history.z > 0 && dot(velocity.xyz, velocity.xyz) > transfer.squared_flying_speed;
    const bool held = height == kNoHeight ? !flying : position.z < height;
    velocity = held ? vec4(0) : vec4(velocity.xyz, 1);
  }
  const uint to = transfer.destination + gl_GlobalInvocationID.x - gone;
  PARTICLE(to, kPositionRow) = position;
  PARTICLE(to, kSiteRow) = SOURCE(i, kSiteRow) + shift;
  PARTICLE(to, kVelocityRow) = velocity;
  PARTICLE(to, kStressRow) = SOURCE(i, kStressRow);
  PARTICLE(to, kHistoryRow) = history;
}
