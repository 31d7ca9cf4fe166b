// The first stage of a stable counting sort by cell: renews each site, and counts it in its cell.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "substep.glsl"

void main() {
  const uint d = OwnDomain();
  if (!IsSorting(d)) return;
  const uint i = gl_GlobalInvocationID.x;
  const vec3 position = PARTICLE(i, kPositionRow).xyz;
  vec3 site = PARTICLE(i, kSiteRow).xyz;
  const float play = kSitePlay * domains[d].constants.spacing;
  if (dot(position - site, position - site) > play * play) {
    site = position;
    PARTICLE(i, kSiteRow).xyz = site;
  }
  // A particle that has left the grid is in the nearest cell, which keeps neighbours adjacent. The
  // second clamp is for a site that is not a number.
  const vec4 corner = domains[d].grid_corner;
  const ivec3 last = domains[d].last_place.xyz;
  const vec3 along = clamp((site - corner.xyz) * corner.w, vec3(0), vec3(last));
  const uvec3 place = uvec3(1 + clamp(ivec3(along), ivec3(0), last));
  const uint cell = domains[d].first_cell + place.x + place.y * domains[d].y_stride +
                    place.z * domains[d].z_stride;
  sort_keys[i].cell = cell;
  atomicAdd(cell_counts[cell], 1U);
  atomicAdd(cell_counts[TileCountOf(cell / kTileCells)], 1U);
}
