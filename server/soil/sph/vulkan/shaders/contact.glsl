// One particle's contact with one wheel, solved by impulses as in cpu/contact.cc.

// Spacings from the wheel's surface beyond which no particle can meet it in a substep.
const float kContactMargin = 2;
const float kPi = 3.14159265;

// In the wheel's axes.
struct ContactPoint {
  float gap;     // m.
  vec3 normal;   // Unit, out of the wheel.
  vec3 arm;      // m from the hub to where the force acts.
  float on_rim;  // 1 on the rim, and 0 on a side face or a plate.
};

struct ParticleState {
  vec3 position;         // m.
  vec3 velocity;         // m/s.
  float contact_radius;  // m.
  float volume;
  float damage;
};

// A wheel's effect on a particle, in world axes.
struct Contact {
  vec3 delta_v;          // m/s.
  vec3 moment;           // m²/s; that of delta_v, about the hub.
  vec3 fabric_diagonal;  // xx, yy and zz of n nᵀ, if the two are in contact.
  vec3 fabric_shear;     // xy, xz and yz.
};

const Contact kNoContact = Contact(vec3(0), vec3(0), vec3(0), vec3(0));

ContactPoint RimPoint(Wheel wheel, vec3 at, float contact_radius) {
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

ContactPoint PlatePoint(Wheel wheel, vec3 at, float contact_radius) {
  const float pitch = 2 * kPi / wheel.plates;
  const float angle = at.xz == vec2(0) ? 0 : pitch * round(atan(at.z, at.x) / pitch);
  const vec3 radial = vec3(cos(angle), 0, sin(angle));
  vec3 nearest = radial * clamp(dot(at, radial), wheel.radius, wheel.tip);
  nearest.y = clamp(at.y, -wheel.half_width, wheel.half_width);
  const float distance = length(at - nearest);
  const vec3 normal = distance > 0 ? (at - nearest) / distance : cross(radial, vec3(0, 1, 0));
  return ContactPoint(distance - kPlateThickness * contact_radius, normal, nearest, 0);
}

mat3 AxesOf(WheelPose pose) { return mat3(pose.axes[0].xyz, pose.axes[1].xyz, pose.axes[2].xyz); }

// Adds to `contact`, whose velocity change so far is applied to the particle first:
//   Δvn = max(0, −gap / dt − un),   Δvt = min(ut, μ Δvn + adhesion)
void Solve(SolverConstants c, Wheel wheel, WheelPose pose, ParticleState particle,
           ContactPoint point, inout Contact contact) {
  const mat3 axes = AxesOf(pose);
  const vec3 surface = pose.velocity.xyz + cross(pose.spin.xyz, point.arm);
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
  }
  if (push <= 0) return;

  const vec3 sliding = relative - leaving * point.normal;
  const float speed = length(sliding);
  const vec3 along = -sliding / (speed + 1e-20);
  const vec3 rim = mix(wheel.rim_grip.xyz, wheel.sideways_grip.xyz, along.y * along.y);
  const vec3 grip = mix(wheel.smooth_grip.xyz, rim, point.on_rim);
  const float friction = mix(grip.x, grip.y, particle.damage);
  // Adhesion is capped by the normal impulse, or the lightest contact would grip in full.
  const float adhesion = min(push, grip.z * c.dt / (c.density * c.spacing * particle.volume));
  float drag = min(speed, friction * push + adhesion);
  const float entrainment = point.on_rim * wheel.entrainment;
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
Contact ContactWith(SolverConstants c, Wheel wheel, WheelPose pose, ParticleState particle) {
  const vec3 at = (particle.position - c.dt * particle.velocity - pose.hub.xyz) * AxesOf(pose);
  const float margin = kContactMargin * c.spacing;
  Contact contact = kNoContact;
  if (abs(at.y) < wheel.half_width + margin && length(at.xz) < wheel.tip + margin) {
    if (wheel.plates > 0U) {
      Solve(c, wheel, pose, particle, PlatePoint(wheel, at, particle.contact_radius), contact);
    }
    Solve(c, wheel, pose, particle, RimPoint(wheel, at, particle.contact_radius), contact);
  }
  return contact;
}
