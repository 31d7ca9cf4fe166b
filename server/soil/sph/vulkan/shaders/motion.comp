// As UpdateMotion in kernels.cc, from stresses to velocities and positions, and then the contact
// with each boundary.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "substep.glsl"
#include "contact.glsl"

shared uint last_touched;  // The last boundary that a particle of this workgroup has touched.
// The extra column puts the rows in different banks of shared memory.
shared float terms[kReactionSums][kGroupSize + 1U];
shared uint patch_of[kGroupSize];

// Particle j's damped stress, applied to a vector.
vec3 Traction(uint j, vec3 v) {
  const vec4 a = DERIVED(j, kDampedStressRow);
  const vec2 b = DERIVED(j, kDampedShearRow).xy;
  return vec3(dot(vec3(a.x, a.w, b.x), v), dot(vec3(a.w, a.y, b.y), v), dot(vec3(b, a.z), v));
}

// dvi/dt = Σ Vj (σi + σj) ∇Wij / ρ + g + artificial viscosity, in m/s².
vec3 Acceleration(SolverConstants c, uint i, vec4 ref) {
  vec3 force = Traction(i, DERIVED(i, kGradientSumRow).xyz / ref.w);
  const float per_spacing = 1 / c.spacing;
  const uint count = NEIGHBOUR(i, kCountRow);
  for (uint k = 0U; k < count; ++k) {
    const uint j = NEIGHBOUR(i, k);
    force += Traction(j, PairOf(PARTICLE(j, kRefRow).xyz - ref.xyz, per_spacing).gradient);
  }
  return force / c.density + vec3(c.gravity[0], c.gravity[1], c.gravity[2]) +
         DERIVED(i, kDragRow).xyz;
}

void RequestSort(uint d) {
  atomicMax(next_sorts[d], substep.index + 1U);
  atomicMax(launches[substep.in_batch + 1U].over_particles.x, int(substep.groups));
  atomicMax(launches[substep.in_batch + 1U].over_tiles.x, int(substep.tiles));
}

// Adds the workgroup's contacts with a boundary to its partial reactions, which start at `partial`.
void AddReaction(uint boundary, uint partial, Contact contact, float volume) {
  const uint lane = gl_LocalInvocationID.x;
  for (uint axis = 0U; axis < 3U; ++axis) {
    terms[axis][lane] = -volume * contact.delta_v[axis];
    terms[3U + axis][lane] = -volume * contact.moment[axis];
    terms[6U + axis][lane] = contact.fabric_diagonal[axis];
    terms[9U + axis][lane] = contact.fabric_shear[axis];
    terms[12U + axis][lane] = contact.normal[axis];
    terms[15U + axis][lane] = contact.arm[axis];
  }
  patch_of[lane] = contact.patch_index;
  if (contact.fabric_diagonal != vec3(0)) atomicExchange(last_touched, boundary);
  barrier();
  const uint sums = last_touched == boundary ? boundaries[boundary].patches * kReactionSums : 0U;
  for (uint k = lane; k < sums; k += kGroupSize) {
    const uint term = k % kReactionSums;
    const uint own = k / kReactionSums;
    float sum = 0;
    for (uint other = 0U; other < kGroupSize; ++other) {
      sum += patch_of[other] == own ? terms[term][other] : 0;
    }
    reactions[partial * kReactionSums + k] += sum;
  }
  barrier();
}

void main() {
  const uint d = OwnDomain();
  if (!IsMoving(d)) return;
  const uint i = gl_GlobalInvocationID.x;
  const SolverConstants c = domains[d].constants;
  if (gl_LocalInvocationID.x == 0U) last_touched = ~0U;
  barrier();

  // Invocations with no particle, or a fixed one, must still reach the barriers.
  ParticleState particle = ParticleState(vec3(0), vec3(0), 0, 0, 0);
  bool is_free = false;
  if (HasParticle(d)) {
    const vec4 position = PARTICLE(i, kPositionRow);
    const vec4 ref = PARTICLE(i, kRefRow);
    const vec4 before = PARTICLE(i, kVelocityRow);
    is_free = before.w != 0;
    vec3 velocity = vec3(0);
    if (is_free) {
      velocity = before.xyz + Acceleration(c, i, ref) * c.dt;
      const float max_speed = kMaxStepLength * c.spacing / c.dt;
      const float speed = length(velocity);
      if (speed > max_speed) velocity *= max_speed / speed;
    }
    particle = ParticleState(position.xyz + velocity * c.dt, velocity, position.w, ref.w,
                  PARTICLE(i, kHistoryRow).w);
    if (distance(particle.position, ref.xyz) > kMaxDrift * c.spacing) RequestSort(d);
  }

  const uint group_in_domain = gl_WorkGroupID.x - domains[d].first / kGroupSize;
  const uint end = domains[d].first_boundary + domains[d].boundaries;
  for (uint w = domains[d].first_boundary; w < end; ++w) {
    const BoundaryParams boundary = boundaries[w];
    Contact contact = kNoContact;
    if (is_free) {
      const BoundaryPose pose = poses[substep.in_batch * substep.boundaries + w];
      contact = ContactWith(c, boundary, pose, particle);
    }
    particle.velocity += contact.delta_v;
    particle.position += contact.delta_v * c.dt;
    AddReaction(w, boundary.first_partial + group_in_domain * boundary.patches, contact,
                particle.volume);
  }

  if (HasParticle(d)) {
    PARTICLE(i, kPositionRow) = vec4(particle.position, particle.contact_radius);
    PARTICLE(i, kVelocityRow) = vec4(particle.velocity, is_free ? 1 : 0);
  }
}
