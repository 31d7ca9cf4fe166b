// As Tread::Push in tread.cc: the contact of one particle with one wheel, solved on velocities.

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

struct Grain {
  vec3 position;  // m.
  vec3 velocity;  // m/s.
  float reach;    // m.
  float volume;
  float wear;
};

// What a wheel does to a grain, in the world's axes.
struct Contact {
  vec3 kick;           // m/s.
  vec3 moment;         // m²/s; that of the kick, about the hub.
  vec3 facing_normal;  // xx, yy and zz of the normal's outer product, if the two are in contact.
  vec3 facing_across;  // xy, xz and yz.
};

const Contact kNoContact = Contact(vec3(0), vec3(0), vec3(0), vec3(0));

ContactPoint RimPoint(Wheel wheel, vec3 at, float reach) {
  const float from_axle = length(at.xz);
  const vec3 radial = from_axle > 0 ? vec3(at.x, 0, at.z) / from_axle : vec3(1, 0, 0);
  const vec3 axial = vec3(0, at.y < 0 ? -1 : 1, 0);
  const float rounding = kEdgeRounding * reach;
  const float past_rim = from_axle - wheel.radius - (reach - rounding);
  const float past_side = abs(at.y) - wheel.half_width;
  float distance = max(past_rim, past_side);
  vec3 normal = past_rim > past_side ? radial : axial;
  if (past_rim > 0 && past_side > 0) {
    distance = length(vec2(past_rim, past_side));
    normal = (past_rim * radial + past_side * axial) / distance;
  }
  const float on_rim = dot(normal, radial);
  vec3 arm = at - distance * normal - (reach - rounding) * on_rim * radial;
  // Grousers that are not plates still shear the soil at their tips.
  if (wheel.plates == 0U) arm += (wheel.tip - wheel.radius) * on_rim * radial;
  return ContactPoint(distance - rounding, normal, arm, on_rim);
}

ContactPoint PlatePoint(Wheel wheel, vec3 at, float reach) {
  const float pitch = 2 * kPi / wheel.plates;
  const float angle = at.xz == vec2(0) ? 0 : pitch * round(atan(at.z, at.x) / pitch);
  const vec3 radial = vec3(cos(angle), 0, sin(angle));
  vec3 nearest = radial * clamp(dot(at, radial), wheel.radius, wheel.tip);
  nearest.y = clamp(at.y, -wheel.half_width, wheel.half_width);
  const float distance = length(at - nearest);
  const vec3 normal = distance > 0 ? (at - nearest) / distance : cross(radial, vec3(0, 1, 0));
  return ContactPoint(distance - kPlateReach * reach, normal, nearest, 0);
}

mat3 AxesOf(WheelPose pose) { return mat3(pose.axes[0].xyz, pose.axes[1].xyz, pose.axes[2].xyz); }

// Adds to `contact`, whose kick so far is part of the grain's velocity.
void Solve(FlowConstants c, Wheel wheel, WheelPose pose, Grain grain, ContactPoint point,
           inout Contact contact) {
  const mat3 axes = AxesOf(pose);
  const vec3 surface = pose.velocity.xyz + cross(pose.spin.xyz, point.arm);
  const vec3 relative = (grain.velocity + contact.kick) * axes - surface;
  const float leaving = dot(relative, point.normal);
  const float min_leaving = point.gap > 0
                                ? -point.gap / c.dt
                                : min(-kExpelShare * point.gap / c.dt, kExpelSpeed * c.sound_speed);
  const float push = min_leaving - leaving;
  if (push > 0 || point.gap < kAgainst * c.spacing) {
    const vec3 normal = axes * point.normal;
    contact.facing_normal += normal * normal;
    contact.facing_across += normal.xxy * normal.yzz;
  }
  if (push <= 0) return;

  const vec3 sliding = relative - leaving * point.normal;
  const float speed = length(sliding);
  const vec3 along = -sliding / (speed + 1e-20);
  const vec3 rim = mix(wheel.rim_grip.xyz, wheel.sideways_grip.xyz, along.y * along.y);
  const vec3 grip = mix(wheel.smooth_grip.xyz, rim, point.on_rim);
  const float friction = mix(grip.x, grip.y, grain.wear);
  // Adhesion builds with the pressure, or the lightest touch would grip in full.
  const float adhesion = min(push, grip.z * c.dt / (c.density * c.spacing * grain.volume));
  float drag = min(speed, friction * push + adhesion);
  const float entrainment = point.on_rim * wheel.entrainment;
  if (entrainment > 0) {
    // Grousers bring the particle up to that fraction of the surface's speed over the ground.
    const float deficit = speed - (1 - entrainment) * max(0, dot(surface, along));
    drag = max(drag, min(deficit, kMaxEntrainingFriction * push));
  }
  const vec3 kick = push * point.normal + drag * along;
  contact.kick += axes * kick;
  contact.moment += axes * cross(point.arm, kick);
}

// `grain` is as the substep would leave it with no wheel.
Contact ContactWith(FlowConstants c, Wheel wheel, WheelPose pose, Grain grain) {
  const vec3 at = (grain.position - c.dt * grain.velocity - pose.hub.xyz) * AxesOf(pose);
  const float margin = kContactMargin * c.spacing;
  Contact contact = kNoContact;
  if (abs(at.y) < wheel.half_width + margin && length(at.xz) < wheel.tip + margin) {
    if (wheel.plates > 0U) Solve(c, wheel, pose, grain, PlatePoint(wheel, at, grain.reach), contact);
    Solve(c, wheel, pose, grain, RimPoint(wheel, at, grain.reach), contact);
  }
  return contact;
}
