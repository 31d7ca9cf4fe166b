// Sums the partial reactions of a boundary, always in the same order. A workgroup takes one
// boundary, and an invocation one of its sums.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

void main() {
  const BoundaryParams boundary = boundaries[gl_WorkGroupID.x];
  const uint sums = boundary.patches * kReactionSums;
  for (uint k = gl_LocalInvocationID.x; k < sums; k += kGroupSize) {
    float sum = 0;
    for (uint group = 0U; group < boundary.groups; ++group) {
      sum += reactions[boundary.first_partial * kReactionSums + group * sums + k];
    }
    reactions[boundary.first_total * kReactionSums + k] = sum;
  }
}
