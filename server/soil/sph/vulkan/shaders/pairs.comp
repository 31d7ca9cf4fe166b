// As FindPairs in kernels.cc: builds the neighbour lists, and shifts overlapping particles apart.
// It also copies the sorted particles back.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "substep.glsl"

// Returns the neighbour count.
uint ListNeighbours(uint d, uint i, vec3 ref, float spacing) {
  const float max_square = kSearchRadius * spacing * kSearchRadius * spacing;
  const uint offset = StartOffset(d);
  const uint y_stride = domains[d].y_stride;
  const uint z_stride = domains[d].z_stride;
  const uint corner = sort_keys[i].sorted_cell - y_stride - z_stride - 1U;
  uint count = 0U;
  // Three cells in a row along x have their particles side by side.
  for (uint row = 0U; row < 9U; ++row) {
    const uint cell = corner + row / 3U * y_stride + row % 3U * z_stride;
    const uint end = offset + cell_starts[cell + 3U];
    for (uint j = offset + cell_starts[cell]; j < end; ++j) {
      const vec3 apart = SOURCE(j, kRefRow).xyz - ref;
      const float square = dot(apart, apart);
      if (square < max_square && square > 0 && count < kMaxNeighbours) NEIGHBOUR(i, count++) = j;
    }
  }
  return count;
}

void main() {
  const uint d = OwnDomain();
  if (!IsSorting(d)) return;
  const uint i = gl_GlobalInvocationID.x;
  const SolverConstants c = domains[d].constants;
  const vec4 ref = SOURCE(i, kRefRow);
  const uint count = ListNeighbours(d, i, ref.xyz, c.spacing);
  NEIGHBOUR(i, kCountRow) = count;

  vec3 gradient_sum = vec3(0);
  vec3 overlap = vec3(0);
  float packing = ref.w;
  const float per_spacing = 1 / c.spacing;
  for (uint k = 0U; k < count; ++k) {
    const vec4 other = SOURCE(NEIGHBOUR(i, k), kRefRow);
    const Pair pair = PairOf(other.xyz - ref.xyz, per_spacing);
    const float rest = 1 - pair.q;
    if (pair.distance > 1e-9) packing += other.w * (rest * rest) * (rest * rest) * (1 + 4 * pair.q);
    gradient_sum += pair.gradient * other.w;
    overlap += pair.toward * max(kShiftDistance * c.spacing - pair.distance, 0);
  }
  const vec4 stress = SOURCE(i, kStressRow);
  const float explained = 1 + kDensityTolerance - (stress.x + stress.y + stress.z) / (3 * c.bulk);
  const float expansion =
      kExpansionRate * c.sound_speed * per_spacing * max(packing * kKernelScale - explained, 0);
  DERIVED(i, kGradientSumRow) = vec4(gradient_sum, expansion);

  const vec4 velocity = SOURCE(i, kVelocityRow);
  PARTICLE(i, kPositionRow) =
      SOURCE(i, kPositionRow) - vec4(overlap * (kShiftShare * velocity.w), 0);
  PARTICLE(i, kRefRow) = ref;
  PARTICLE(i, kVelocityRow) = velocity;
  PARTICLE(i, kStressRow) = stress;
  PARTICLE(i, kHistoryRow) = SOURCE(i, kHistoryRow);
}
