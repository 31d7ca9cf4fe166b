// Sums the partial reactions of a wheel, always in the same order. A workgroup takes one wheel.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"
#include "reaction.glsl"

void main() {
  const uint w = gl_WorkGroupID.x;
  const uint lane = gl_LocalInvocationID.x;
  const uint end = wheels[w].first_partial + wheels[w].partials;
  for (uint term = 0U; term < kReactionSums; ++term) {
    float sum = 0;
    for (uint partial = wheels[w].first_partial + lane; partial < end; partial += kGroupSize) {
      sum += reactions[partial * kReactionSums + term];
    }
    terms[term][lane] = sum;
  }
  barrier();
  if (lane < kReactionSums) reactions[w * kReactionSums + lane] = SumOfTerm(lane);
}
