// One particle's contact with one boundary, solved by impulses as in cpu/contact.cc.
#include "shape.glsl"

// Spacings from a surface beyond which no particle can meet it in a substep.
const float kContactMargin = 2;
const float kPi = 3.14159265;

// In the boundary's axes.
struct ContactPoint {
  float gap;     // m.
  vec3 normal;   // Unit, out of the boundary.
  vec3 arm;      // m from its origin to where the force acts.
  float on_rim;  // 1 on the rim, and 0 on a side face, a plate or a shape.
};

struct ParticleState {
  vec3 position;         // m.
  vec3 velocity;         // m/s.
  float contact_radius;  // m.
  float volume;
  float damage;
};

// A boundary's effect on a particle, in world axes.
struct Contact {
  vec3 delta_v;          // m/s.
  vec3 moment;           // m²/s; that of delta_v, about the origin.
  vec3 fabric_diagonal;  // xx, yy and zz of n nᵀ, if the two are in contact.
  vec3 fabric_shear;     // xy, xz and yz.
  vec3 normal;           // n, if they are in contact.
  vec3 arm;              // m; the same.
  uint patch_index;
};

const Contact kNoContact = Contact(vec3(0), vec3(0), vec3(0), vec3(0), vec3(0), vec3(0), 0U);

ContactPoint RimPoint(BoundaryParams wheel, vec3 at, float contact_radius) {
  const float from_axle = length(at.xz);
  const vec3 radial = from_axle > 0 ? vec3(at.x, 0, at.z) / from_axle : vec3(1, 0, 0);
  const vec3 axial = vec3(0, at.y < 0 ? -1 : 1, 0);
  const float rounding = kEdgeRounding * contact_radius;
  const float past_rim = from_axle - wheel.radius - (contact_radius - rounding);
  const float past_side = abs(at.y) - wheel.half_width;
  float distance = max(past_rim, past_side);
  vec3 normal = past_rim > past_side ? radial : axial;
  if (past_rim > 0 && past_side > 0) {
    distance = length(vec2(past_rim, past_side));
    normal = (past_rim * radial + past_side * axial) / distance;
  }
  const float on_rim = dot(normal, radial);
  vec3 arm = at - distance * normal - (contact_radius - rounding) * on_rim * radial;
  // Grousers that are not plates still shear the soil at their tips.
  if (wheel.plates == 0U) arm += (wheel.tip - wheel.radius) * on_rim * radial;
  return ContactPoint(distance - rounding, normal, arm, on_rim);
}

ContactPoint PlatePoint(BoundaryParams wheel, vec3 at, float contact_radius) {
  const float pitch = 2 * kPi / wheel.plates;
  const float angle = at.xz == vec2(0) ? 0 : pitch * round(atan(at.z, at.x) / pitch);
  const vec3 radial = vec3(cos(angle), 0, sin(angle));
  vec3 nearest = radial * clamp(dot(at, radial), wheel.radius, wheel.tip);
  nearest.y = clamp(at.y, -wheel.half_width, wheel.half_width);
  const float distance = length(at - nearest);
  const vec3 normal = distance > 0 ? (at - nearest) / distance : cross(radial, vec3(0, 1, 0));
  return ContactPoint(distance - kPlateThickness * contact_radius, normal, nearest, 0);
}

ContactPoint ShapePoint(BoundaryParams shape, vec3 at, float contact_radius) {
  const vec4 nearest = NearestOnShape(shape, at);
  return ContactPoint(nearest.w - contact_radius, nearest.xyz, at - nearest.w * nearest.xyz, 0);
}

mat3 AxesOf(BoundaryPose pose) {
  return mat3(pose.axes[0].xyz, pose.axes[1].xyz, pose.axes[2].xyz);
}

// Adds to `contact`, whose velocity change so far is applied to the particle first:
//   Δvn = max(0, −gap / dt − un),   Δvt = min(ut, μ Δvn + adhesion)
void Solve(SolverConstants c, BoundaryParams boundary, BoundaryPose pose, ParticleState particle,
           vec3 at, ContactPoint point, inout Contact contact) {
  const mat3 axes = AxesOf(pose);
  const vec3 down = pose.patch_plane.xyz;
  const float past_flat = dot(at, down) - pose.patch_plane.w;
  const bool on_flat = down != vec3(0) && past_flat - particle.contact_radius > point.gap;
  if (on_flat) {
    point = ContactPoint(past_flat - particle.contact_radius, down, at - past_flat * down,
                         boundary.kind == kWheelShape ? 1 : 0);
  }
  vec3 turning = cross(pose.spin.xyz, point.arm);
  // The tread runs along a tyre's flat patch, which does not turn with it.
  if (on_flat) turning -= (dot(turning, down) + boundary.flat_rate) * down;
  const vec3 surface =
      pose.velocity.xyz + turning + boundary.belt_speed * cross(vec3(0, 1, 0), point.normal);
  const vec3 relative = (particle.velocity + contact.delta_v) * axes - surface;
  const float leaving = dot(relative, point.normal);
  const float min_leaving =
      point.gap > 0 ? -point.gap / c.dt
                    : min(-kPushOutShare * point.gap / c.dt, kMaxPushOutSpeed * c.sound_speed);
  const float push = min_leaving - leaving;
  if (push > 0 || point.gap < kContactGap * c.spacing) {
    const vec3 normal = axes * point.normal;
    contact.fabric_diagonal += normal * normal;
    contact.fabric_shear += normal.xxy * normal.yzz;
    contact.normal += normal;
    contact.arm += axes * point.arm;
  }
  if (push <= 0) return;

  const vec3 sliding = relative - leaving * point.normal;
  const float speed = length(sliding);
  const vec3 along = -sliding / (speed + 1e-20);
  const vec3 rim = mix(boundary.rim_grip.xyz, boundary.sideways_grip.xyz, along.y * along.y);
  const vec3 grip = mix(boundary.smooth_grip.xyz, rim, point.on_rim);
  const float friction = mix(grip.x, grip.y, abs(particle.damage));
  // Adhesion is capped by the normal impulse, or the lightest contact would grip in full.
  const float adhesion = min(push, grip.z * c.dt / (c.density * c.spacing * particle.volume));
  float drag = min(speed, friction * push + adhesion);
  const float entrainment = point.on_rim * boundary.entrainment;
  if (entrainment > 0) {
    // Grousers bring the particle up to that fraction of the surface's speed over the ground.
    const float deficit = speed - (1 - entrainment) * max(0, dot(surface, along));
    drag = max(drag, min(deficit, kMaxEntrainingFriction * push));
  }
  const vec3 delta_v = push * point.normal + drag * along;
  contact.delta_v += axes * delta_v;
  contact.moment += axes * cross(point.arm, delta_v);
}

// `particle` is the state after the substep, before any contact.
Contact ContactWith(SolverConstants c, BoundaryParams boundary, BoundaryPose pose,
                    ParticleState particle) {
  const vec3 at = (particle.position - c.dt * particle.velocity - pose.hub.xyz) * AxesOf(pose);
  const float margin = kContactMargin * c.spacing;
  Contact contact = kNoContact;
  if (boundary.kind != kWheelShape) {
    if (distance(at, clamp(at, boundary.low.xyz, boundary.high.xyz)) > margin) return contact;
    if (boundary.patches > 1U) {
      contact.patch_index = (at.x > 0 ? 1U : 0U) + (at.y > 0 ? 2U : 0U) + (at.z > 0 ? 4U : 0U);
    }
    const ContactPoint nearest = ShapePoint(boundary, at, particle.contact_radius);
    Solve(c, boundary, pose, particle, at, nearest, contact);
  } else if (abs(at.y) < boundary.half_width + margin && length(at.xz) < boundary.tip + margin) {
    if (boundary.plates > 0U) {
      const ContactPoint plate = PlatePoint(boundary, at, particle.contact_radius);
      Solve(c, boundary, pose, particle, at, plate, contact);
    }
    const ContactPoint rim = RimPoint(boundary, at, particle.contact_radius);
    Solve(c, boundary, pose, particle, at, rim, contact);
  }
  return contact;
}
