// Finds the box around a domain's particles. A position that is not a number ends up in the box.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

layout(push_constant) uniform Push { Range range; };

shared int group_low[3];
shared int group_high[3];

void main() {
  const uint lane = gl_LocalInvocationID.x;
  const uint i = range.first + min(gl_GlobalInvocationID.x, range.count - 1U);
  const ivec3 bits = floatBitsToInt(PARTICLE(i, kPositionRow).xyz);
  const ivec3 ordered = bits ^ ((bits >> 31) & 0x7FFFFFFF);
  if (lane < 3U) group_low[lane] = group_high[lane] = ordered[lane];
  barrier();
  for (int axis = 0; axis < 3; ++axis) {
    atomicMin(group_low[axis], ordered[axis]);
    atomicMax(group_high[axis], ordered[axis]);
  }
  barrier();
  if (lane < 3U) {
    atomicMin(bounds[range.domain].low[lane], group_low[lane]);
    atomicMax(bounds[range.domain].high[lane], group_high[lane]);
  }
}
