// As UpdateMotion in kernels.cc, from stresses to velocities and positions, and then the contact
// with each wheel.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "substep.glsl"
#include "contact.glsl"
#include "reaction.glsl"

shared uint last_touched;  // The last wheel that a particle of this workgroup has touched.

// The stress that a particle's neighbours feel, applied to a vector.
vec3 Traction(uint j, vec3 v) {
  const vec4 a = DERIVED(j, kLedStressRow);
  const vec2 b = DERIVED(j, kLedShearRow).xy;
  return vec3(dot(vec3(a.x, a.w, b.x), v), dot(vec3(a.w, a.y, b.y), v), dot(vec3(b, a.z), v));
}

// m/s². The force is the strain's adjoint, so that the pairs keep momentum and make no energy.
vec3 Acceleration(FlowConstants c, uint i, vec4 site) {
  vec3 force = Traction(i, DERIVED(i, kOpennessRow).xyz / site.w);
  const float per_spacing = 1 / c.spacing;
  const uint count = NEIGHBOUR(i, kCountRow);
  for (uint k = 0U; k < count; ++k) {
    const uint j = NEIGHBOUR(i, k);
    force += Traction(j, PairOf(PARTICLE(j, kSiteRow).xyz - site.xyz, per_spacing).gradient);
  }
  return force / c.density + vec3(c.gravity[0], c.gravity[1], c.gravity[2]) +
         DERIVED(i, kDragRow).xyz;
}

void RequestSort(uint d) {
  atomicMax(next_sorts[d], substep.index + 1U);
  atomicMax(launches[substep.in_batch + 1U].over_particles.x, int(substep.groups));
  atomicMax(launches[substep.in_batch + 1U].over_tiles.x, int(substep.tiles));
}

// Adds the workgroup's contacts with a wheel to one of that wheel's partial reactions.
void AddReaction(uint wheel, uint partial, Contact contact, float volume) {
  const uint lane = gl_LocalInvocationID.x;
  for (uint axis = 0U; axis < 3U; ++axis) {
    terms[axis][lane] = -volume * contact.kick[axis];
    terms[3U + axis][lane] = -volume * contact.moment[axis];
    terms[6U + axis][lane] = contact.facing_normal[axis];
    terms[9U + axis][lane] = contact.facing_across[axis];
  }
  if (contact.facing_normal != vec3(0)) atomicExchange(last_touched, wheel);
  barrier();
  if (last_touched == wheel && lane < kReactionSums) {
    reactions[partial * kReactionSums + lane] += SumOfTerm(lane);
  }
  barrier();
}

void main() {
  const uint d = OwnDomain();
  if (!IsMoving(d)) return;
  const uint i = gl_GlobalInvocationID.x;
  const FlowConstants c = domains[d].constants;
  if (gl_LocalInvocationID.x == 0U) last_touched = ~0U;
  barrier();

  // Invocations with no particle, or with a held one, stay for the barriers.
  Grain grain = Grain(vec3(0), vec3(0), 0, 0, 0);
  bool is_free = false;
  if (HasParticle(d)) {
    const vec4 position = PARTICLE(i, kPositionRow);
    const vec4 site = PARTICLE(i, kSiteRow);
    const vec4 before = PARTICLE(i, kVelocityRow);
    is_free = before.w != 0;
    vec3 velocity = vec3(0);
    if (is_free) {
      velocity = before.xyz + Acceleration(c, i, site) * c.dt;
      const float fastest = kFastest * c.spacing / c.dt;
      const float speed = length(velocity);
      if (speed > fastest) velocity *= fastest / speed;
    }
    grain = Grain(position.xyz + velocity * c.dt, velocity, position.w, site.w,
                  PARTICLE(i, kHistoryRow).w);
    if (distance(grain.position, site.xyz) > kMaxDrift * c.spacing) RequestSort(d);
  }

  const uint group_in_domain = gl_WorkGroupID.x - domains[d].first / kGroupSize;
  const uint end = domains[d].first_wheel + domains[d].wheels;
  for (uint w = domains[d].first_wheel; w < end; ++w) {
    const Wheel wheel = wheels[w];
    Contact contact = kNoContact;
    if (is_free) contact = ContactWith(c, wheel, poses[substep.in_batch * substep.wheels + w], grain);
    grain.velocity += contact.kick;
    grain.position += contact.kick * c.dt;
    AddReaction(w, wheel.first_partial + group_in_domain, contact, grain.volume);
  }

  if (HasParticle(d)) {
    PARTICLE(i, kPositionRow) = vec4(grain.position, grain.reach);
    PARTICLE(i, kVelocityRow) = vec4(grain.velocity, is_free ? 1 : 0);
  }
}
