// As UpdateStress in kernels.cc: from velocities to stresses.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "substep.glsl"

// A symmetric tensor.
struct Stress {
  vec3 normal;  // xx, yy, zz.
  vec3 across;  // xy, xz, yz.
};

// The elastic trial: Hooke's law, on Jaumann's rate. `u`, `v` and `w` are the gradients of the
// substep's displacement along x, y and z.
Stress Strained(FlowConstants c, Stress s, vec3 u, vec3 v, vec3 w) {
  const float swell = (c.bulk - c.shear * 2 / 3) * (u.x + v.y + w.z);
  const float xy = 0.5 * (u.y - v.x);
  const float xz = 0.5 * (u.z - w.x);
  const float yz = 0.5 * (v.z - w.y);
  const vec3 n = s.normal;
  const vec3 a = s.across;
  return Stress(n + swell + 2 * vec3(c.shear * u.x + xy * a.x + xz * a.y,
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

// Brings a stress back to the yield surface, at constant volume:
//   √J2 ≤ μ p / (1 - e sin 3θ) + c
// In place of tension, the soil opens.
Stress Yielded(FlowConstants c, Stress s, inout float slack, inout float wear) {
  const float mean = (s.normal.x + s.normal.y + s.normal.z) * (1.0 / 3);
  const vec3 deviator = s.normal - mean;
  const float tension = mean + c.bulk * slack;
  const float pressure = max(-tension, 0);
  slack = min(max(tension, 0) / c.bulk, kMaxSlack);
  const float whole = max(1 - slack / kBrokenSlack, 0);
  const float friction = c.friction + wear * (c.residual_friction - c.friction);
  const float cohesion = c.cohesion + wear * (c.residual_cohesion - c.cohesion);
  const float load = sqrt(0.5 * dot(deviator, deviator) + dot(s.across, s.across) + 1e-12);
  const float lode = LodeParameter(deviator / load, s.across / load);
  const float strength = friction * pressure / (1 - c.lode_weight * lode) + cohesion * whole;
  wear = min(wear + max(load - strength, 0) / (kWearStrain * c.shear), 1);
  const float kept = min(strength / load, 1);
  return Stress(kept * deviator - pressure, kept * s.across);
}

void main() {
  const uint d = OwnDomain();
  if (!IsMoving(d) || !HasParticle(d)) return;
  const uint i = gl_GlobalInvocationID.x;
  const FlowConstants c = domains[d].constants;
  const vec4 site = PARTICLE(i, kSiteRow);
  const vec3 velocity = PARTICLE(i, kVelocityRow).xyz;

  vec3 u = vec3(0);
  vec3 v = vec3(0);
  vec3 w = vec3(0);
  vec3 drag = vec3(0);
  const float per_spacing = 1 / c.spacing;
  const uint count = NEIGHBOUR(i, kCountRow);
  for (uint k = 0U; k < count; ++k) {
    const uint j = NEIGHBOUR(i, k);
    const vec4 other = PARTICLE(j, kSiteRow);
    const vec3 relative = (PARTICLE(j, kVelocityRow).xyz - velocity) * other.w;
    const vec3 gradient = PairOf(other.xyz - site.xyz, per_spacing).gradient;
    u += gradient * relative.x;
    v += gradient * relative.y;
    w += gradient * relative.z;
    // Only while they close, or it would hold loose soil together.
    drag += gradient * min(dot(relative, gradient), 0);
  }
  DERIVED(i, kDragRow) = vec4(drag * (kViscosity * c.sound_speed * c.spacing), 0);

  const vec4 stress = PARTICLE(i, kStressRow);
  const vec4 history = PARTICLE(i, kHistoryRow);
  const Stress old = Stress(stress.xyz, vec3(stress.w, history.xy));
  float slack = history.z - c.dt * DERIVED(i, kOpennessRow).w;
  float wear = history.w;
  const Stress now = Yielded(c, Strained(c, old, u * c.dt, v * c.dt, w * c.dt), slack, wear);
  PARTICLE(i, kStressRow) = vec4(now.normal, now.across.x);
  PARTICLE(i, kHistoryRow) = vec4(now.across.yz, slack, wear);

  const vec3 led_normal = site.w * (now.normal + kLead * (now.normal - old.normal));
  const vec3 led_across = site.w * (now.across + kLead * (now.across - old.across));
  DERIVED(i, kLedStressRow) = vec4(led_normal, led_across.x);
  DERIVED(i, kLedShearRow) = vec4(led_across.yz, 0, 0);
}
