#include "vehicle/wheel_collision.h"

#include <algorithm>
#include <cmath>

#include "boundary/speculative_margin.h"
#include "boundary/tyre.h"
#include "multibody/collision/terrain_contacts.h"
#include "vehicle/body_collision.h"

namespace rodasolo {
namespace {

// m that a strut could extend within `time`, if its wheel were free and had no mass.
double StrutTravel(const Rover& rover, const WheelModel& wheel, double time) {
  if (!wheel.strut) return 0;
  const JointModel& strut = rover.model->joints[*wheel.strut];
  const double compression = rover.state.body.positions[*wheel.strut];
  const double pull = time * strut.stiffness;
  return std::min(compression, (compression - strut.rest) * pull / (strut.damping + pull));
}

// Moves the surface away from the wheel, so that the penetration is at most `max_depth` (m).
void LimitPenetration(double max_depth, Ground& ground) {
  const double excess = std::min(0.0, ground.gap + max_depth);
  ground.point += excess * ground.normal;
  ground.gap -= excess;
}

// Where a plane that was found earlier lies now, for a wheel that has moved since.
Ground Extrapolate(Ground ground, const GroundCache& then, const Kinematics::Link& link,
                   const WheelState& wheel, ProbeKind probe, double time) {
  Vec3 shift = wheel.position - then.hub;
  if (probe == ProbeKind::kCylinder && link.axis != then.axle) {
    const double across = (ground.point + ground.gap * ground.normal - then.hub).dot(then.axle);
    shift += across * (link.axis - then.axle) + HubToRim(link.axis, ground.normal, wheel.radius) -
             HubToRim(then.axle, ground.normal, wheel.radius);
  }
  const double opening = (shift - (time - then.time) * ground.velocity).dot(ground.normal);
  ground.gap += opening;
  ground.point += shift - opening * ground.normal;
  return ground;
}

void RefreshGroundCache(const CollisionContext& context, const WheelCollisionRules& rules, int w,
                        double rover_speed, Rover& rover) {
  const Terrain& terrain = *context.terrain;
  const WheelModel& model = rover.model->wheels[w];
  const WheelState& wheel = rover.workspace.wheels[w];
  const double span = context.dt * model.probe_every;
  const double squared_speed = wheel.linear_velocity.squaredNorm();
  const double speed =
      (squared_speed > Square(rover_speed) ? std::sqrt(squared_speed) : rover_speed) +
      terrain.MaxBodySpeed();
  const double travel = TravelBound(speed, span, context.settings.ScaleGravity());
  const double margin = SpeculativeMargin(model.radius, model.grousers.height, travel) +
                        StrutTravel(rover, model, span);
  GroundCache& cache = rover.state.wheels[w].ground_cache;
  cache.grounds.clear();
  terrain.ProbeWheel(rules.make_probe(rover.Body(), rover.model->colliders[w], margin),
                     context.time, cache.grounds);
  for (Ground& ground : cache.grounds) {
    if (ground.surface_id == 0) continue;
    CorrectSurfaceVelocity(terrain, rover.state.body.base.position, context.dt, ground);
  }
  cache.hub = wheel.position;
  cache.axle = rover.link(model.spin).axis;
  cache.time = context.time;
  cache.uses_left = model.probe_every;
}

void CollideWheel(const CollisionContext& context, const WheelCollisionRules& rules, int w,
                  double rover_speed, Rover& rover) {
  const WheelModel& model = rover.model->wheels[w];
  WheelData& data = rover.state.wheels[w];
  WheelState& wheel = rover.workspace.wheels[w];
  static_cast<Motion&>(wheel) = rover.Hub(w);
  wheel.drive_torque = data.soil.drive_torque;
  wheel.applied = data.soil.applied;
  wheel.guards = data.soil.guards;
  wheel.throttle = 0;

  const bool refreshes = context.terrain != nullptr && data.ground_cache.uses_left <= 0;
  if (refreshes) RefreshGroundCache(context, rules, w, rover_speed, rover);

  wheel.ClearGround();
  data.support.reset();
  // A belt keeps its wheels off soft soil. On hard ground they bear the load themselves.
  const bool is_on_belt =
      model.span && context.settings.takes_bodies &&
      (rover.state.bodies.empty() || !rover.state.bodies[*model.span].soil.rigid);
  const auto use = [&](const Ground& ground) {
    if (!data.support) {
      const bool on_rim =
          ground.friction || data.soil.rigid || is_on_belt || context.settings.ignores_grousers;
      data.support = {ground.normal, ground.velocity, on_rim};
    }
    if (is_on_belt && !ground.friction) return;
    rules.use_ground(rover, w, ground);
  };
  for (const Ground& cached : data.ground_cache.grounds) {
    if (refreshes) {
      use(cached);
    } else {
      use(Extrapolate(cached, data.ground_cache, rover.link(model.spin), wheel, model.probe,
                      context.time));
    }
  }
}

void SendSoftGroundToSoil(Rover& rover, int wheel, const Ground& ground) {
  if (ground.friction) {
    rover.workspace.contacts.emplace_back(&rover.model->colliders[wheel], ground);
  } else {
    rover.workspace.wheels[wheel].AddGround(ground);
  }
}

}  // namespace

void CollideRover(const CollisionContext& context, const WheelCollisionRules& rules, Rover& rover) {
  rover.workspace.contacts.clear();
  rover.workspace.terrain = context.terrain;
  rover.workspace.time = context.time;
  const double speed = SpeedBound(rover.Body());
  for (int w = 0; w < std::ssize(rover.model->wheels); ++w) {
    CollideWheel(context, rules, w, speed, rover);
  }
  CollideBodies(context, speed, rover);
}

// It is flattened so that the rules are inlined.
[[gnu::flatten]] void CollideRover(const CollisionContext& context, Rover& rover) {
  CollideRover(context, {ProbeOf, SendSoftGroundToSoil}, rover);
}

void SupportWheelsOnOtherBodies(Rover& rover) {
  for (const Contact& contact : rover.workspace.contacts) {
    if (!contact.other || !contact.collider->is_wheel()) continue;
    std::optional<SupportSurface>& support = rover.state.wheels[contact.collider->id].support;
    if (!support) support = {contact.surface.normal, contact.surface.velocity};
  }
}

void ResolvePenetration(Rover& rover) {
  bool lifted = false;
  for (Contact& contact : rover.workspace.contacts) {
    Ground& ground = contact.surface;
    if (!contact.collider->is_wheel() || ground.gap >= 0) continue;
    const Collider& wheel = *contact.collider;
    // Pushing a wheel out of ground that was detected late would add energy. That happens when a
    // cylinder takes over from a ray, and inside a cliff that a ray or a sphere has skipped.
    const bool is_ray = wheel.probe == ProbeKind::kRay;
    // The depth by which its load flattens a tyre is no penetration.
    const double flat =
        wheel.spring ? std::clamp(rover.state.wheels[wheel.id].load / wheel.spring->stiffness, 0.0,
                                  kMaxTyreDeflection * wheel.radius)
                     : 0;
    if (IsTiltedRay(rover.Body(), wheel) ||
        (is_ray && ground.gap < -2 * wheel.radius * ground.normal.z())) {
      LimitPenetration(flat, ground);
    } else if (wheel.probe == ProbeKind::kSphere) {
      LimitPenetration(flat + 0.002 * wheel.radius, ground);
    } else if (is_ray && wheel.strut && ground.gap + flat < -0.02 * wheel.radius) {
      const double cosine = rover.link(*wheel.strut).axis.dot(ground.normal);
      if (cosine < 0.1) continue;
      double& compression = rover.state.body.positions[*wheel.strut];
      const double room = rover.model->joints[*wheel.strut].upper - compression;
      const double lift = std::max(0.0, std::min(-(ground.gap + flat) / cosine, room));
      compression += lift;
      ground.gap += lift * cosine;
      lifted = true;
    }
  }
  if (lifted) rover.UpdateKinematics();
}

}  // namespace rodasolo
