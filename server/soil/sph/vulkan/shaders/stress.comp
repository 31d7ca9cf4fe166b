// As UpdateStress in kernels.cc: from velocities to stresses.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "substep.glsl"

// A symmetric tensor.
struct Stress {
  vec3 normal;  // xx, yy, zz.
  vec3 across;  // xy, xz, yz.
};

// The elastic predictor, Δσ = K tr(D) I + 2G dev(D) + Ωσ − σΩ. `u`, `v` and `w` are the rows of
// the substep's displacement gradient, D + Ω.
Stress TrialStress(SolverConstants c, Stress s, vec3 u, vec3 v, vec3 w) {
  const float volumetric = (c.bulk - c.shear * 2 / 3) * (u.x + v.y + w.z);
  const float xy = 0.5 * (u.y - v.x);
  const float xz = 0.5 * (u.z - w.x);
  const float yz = 0.5 * (v.z - w.y);
  const vec3 n = s.normal;
  const vec3 a = s.across;
  return Stress(n + volumetric + 2 * vec3(c.shear * u.x + xy * a.x + xz * a.y,
                                     c.shear * v.y - xy * a.x + yz * a.z,
                                     c.shear * w.z - xz * a.y - yz * a.z),
                a + vec3(c.shear * (u.y + v.x) + xy * (n.y - n.x) + xz * a.z + yz * a.y,
                         c.shear * (u.z + w.x) + xz * (n.z - n.x) + xy * a.z - yz * a.x,
                         c.shear * (v.z + w.y) + yz * (n.z - n.y) - xy * a.y - xz * a.x));
}

// The sine of three times the Lode angle, -(3 √3 / 2) J3, of a deviator whose J2 is 1.
float LodeParameter(vec3 n, vec3 a) {
  const float j3 = n.x * n.y * n.z + 2 * a.x * a.y * a.z - dot(n, a.zyx * a.zyx);
  return clamp(-2.598 * j3, -1, 1);
}

// Returns the stress radially to the Drucker-Prager yield surface. Tension becomes opening strain.
//   √J2 ≤ μ p / (1 - e sin 3θ) + c,   p ≥ 0
Stress ReturnMap(SolverConstants c, Stress s, inout float opening, inout float damage) {
  const float mean = (s.normal.x + s.normal.y + s.normal.z) * (1.0 / 3);
  const vec3 deviator = s.normal - mean;
  const float tension = mean + c.bulk * opening;
  const float pressure = max(-tension, 0);
  opening = min(max(tension, 0) / c.bulk, kMaxOpening);
  const float intact = max(1 - opening / kCrackOpening, 0);
  const float friction = c.friction + max(damage, 0) * (c.residual_friction - c.friction);
  const float cohesion = c.cohesion + abs(damage) * (c.residual_cohesion - c.cohesion);
  const float load = sqrt(0.5 * dot(deviator, deviator) + dot(s.across, s.across) + 1e-12);
  const float lode = LodeParameter(deviator / load, s.across / load);
  const float strength = friction * pressure / (1 - c.lode_weight * lode) + cohesion * intact;
  const float slip = max(load - strength, 0) / (kSofteningStrain * c.shear);
  if (damage >= 0) damage = min(damage + slip, 1);
  const float kept = min(strength / load, 1);
  return Stress(kept * deviator - pressure, kept * s.across);
}

void main() {
  const uint d = OwnDomain();
  if (!IsMoving(d) || !HasParticle(d)) return;
  const uint i = gl_GlobalInvocationID.x;
  const SolverConstants c = domains[d].constants;
  const vec4 ref = PARTICLE(i, kRefRow);
  const vec3 velocity = PARTICLE(i, kVelocityRow).xyz;

  // The rows of ∇vi = Σ Vj (vj − vi) ⊗ ∇Wij.
  vec3 u = vec3(0);
  vec3 v = vec3(0);
  vec3 w = vec3(0);
  vec3 drag = vec3(0);
  const float per_spacing = 1 / c.spacing;
  const uint count = NEIGHBOUR(i, kCountRow);
  for (uint k = 0U; k < count; ++k) {
    const uint j = NEIGHBOUR(i, k);
    const vec4 other = PARTICLE(j, kRefRow);
    const vec3 relative = (PARTICLE(j, kVelocityRow).xyz - velocity) * other.w;
    const vec3 gradient = PairOf(other.xyz - ref.xyz, per_spacing).gradient;
    u += gradient * relative.x;
    v += gradient * relative.y;
    w += gradient * relative.z;
    // Viscosity acts only on approaching pairs, or it would hold loose soil together.
    drag += gradient * min(dot(relative, gradient), 0);
  }
  DERIVED(i, kDragRow) = vec4(drag * (kViscosity * c.sound_speed * c.spacing), 0);

  const vec4 stress = PARTICLE(i, kStressRow);
  const vec4 history = PARTICLE(i, kHistoryRow);
  const Stress old = Stress(stress.xyz, vec3(stress.w, history.xy));
  float opening = history.z - c.dt * DERIVED(i, kGradientSumRow).w;
  const vec3 at = PARTICLE(i, kPositionRow).xyz;
  const bool is_lifted = substep.index == 0U && all(greaterThan(at, domains[d].lifted_low.xyz)) &&
                         all(lessThan(at, domains[d].lifted_high.xyz));
  float damage = is_lifted ? kPoured : history.w;
  const Stress now =
      ReturnMap(c, TrialStress(c, old, u * c.dt, v * c.dt, w * c.dt), opening, damage);
  PARTICLE(i, kStressRow) = vec4(now.normal, now.across.x);
  PARTICLE(i, kHistoryRow) = vec4(now.across.yz, opening, damage);

  const vec3 damped_normal = ref.w * (now.normal + kDampingTime * (now.normal - old.normal));
  const vec3 damped_across = ref.w * (now.across + kDampingTime * (now.across - old.across));
  DERIVED(i, kDampedStressRow) = vec4(damped_normal, damped_across.x);
  DERIVED(i, kDampedShearRow) = vec4(damped_across.yz, 0, 0);
}
