// Shared by the kernels of a substep, each of which has one particle per invocation.
#include "buffers.glsl"

layout(push_constant) uniform Push { SubstepParams substep; };

uint OwnDomain() { return group_domains[gl_WorkGroupID.x]; }

// Whether this invocation has a particle. The last workgroup of a domain is not full.
bool HasParticle(uint d) { return gl_GlobalInvocationID.x - domains[d].first < domains[d].count; }

// Domains differ in their number of substeps.
bool IsMoving(uint d) { return substep.index < domains[d].substeps; }

bool IsSorting(uint d) { return next_sorts[d] == substep.index && IsMoving(d) && HasParticle(d); }

// The offset that turns an entry of `cell_starts` into an index of the sorted particles.
uint StartOffset(uint d) { return domains[d].first - cell_starts[domains[d].first_cell]; }

uint TileCountOf(uint tile) { return substep.tiles * kTileCells + tile; }

// A pair's kernel values. Recomputing them in each shader takes a quarter of the memory of storing.
struct Pair {
  float distance;  // m.
  vec3 toward;     // Unit.
  float q;         // The distance over two spacings.
  vec3 gradient;   // 1/m; that of Wendland's C2 kernel, times a spacing cubed.
};

Pair PairOf(vec3 apart, float per_spacing) {
  const float square = dot(apart, apart) + 1e-20;
  const float per_distance = inversesqrt(square);
  const float distance = square * per_distance;
  const vec3 toward = apart * per_distance;
  // The gradient is held at its peak for close pairs, which prevents the pairing instability.
  const float q = max(0.5 * per_spacing * distance, 0.25);
  const float rest = 1 - q;
  return Pair(distance, toward, q,
              toward * (kGradientScale * per_spacing * q * rest * rest * rest));
}
