// Stage one of a stable counting sort: refreshes the reference positions, and counts each cell.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "substep.glsl"

void main() {
  const uint d = OwnDomain();
  if (!IsSorting(d)) return;
  const uint i = gl_GlobalInvocationID.x;
  const vec3 position = PARTICLE(i, kPositionRow).xyz;
  vec3 ref = PARTICLE(i, kRefRow).xyz;
  const float tolerance = kRefTolerance * domains[d].constants.spacing;
  if (dot(position - ref, position - ref) > tolerance * tolerance) {
    ref = position;
    PARTICLE(i, kRefRow).xyz = ref;
  }
  // A particle outside the grid goes in the nearest cell, which keeps neighbours adjacent. The
  // second clamp handles NaN.
  const vec4 corner = domains[d].grid_corner;
  const ivec3 last = domains[d].last_place.xyz;
  const vec3 along = clamp((ref - corner.xyz) * corner.w, vec3(0), vec3(last));
  const uvec3 place = uvec3(1 + clamp(ivec3(along), ivec3(0), last));
  const uint cell = domains[d].first_cell + place.x + place.y * domains[d].y_stride +
                    place.z * domains[d].z_stride;
  sort_keys[i].cell = cell;
  atomicAdd(cell_counts[cell], 1U);
  atomicAdd(cell_counts[TileCountOf(cell / kTileCells)], 1U);
}
