#include "multibody/collision/terrain_contacts.h"

#include <algorithm>

#include "boundary/speculative_margin.h"
#include "multibody/collision/placement.h"

namespace rodasolo {

void CorrectSurfaceVelocity(const Terrain& terrain, const Vec3& base_position, double dt,
                            Ground& surface) {
  if (surface.surface_id == 0) return;
  const Motion& body = terrain.bodies()[surface.surface_id - 1].motion;
  const Vec3& spin = body.angular_velocity;
  const Vec3 arm = base_position - surface.point;
  surface.velocity +=
      dt / 2 * spin.cross(surface.velocity + spin.cross(arm) - body.linear_velocity);
}

const GroundList& TerrainProbe::operator()(const MultibodyView& body, const Collider& collider,
                                           const PlacedCollider& placed, double extra) const {
  const double travel =
      TravelBound(speed + placed.joint_speed + terrain.MaxBodySpeed(), dt, settings.ScaleGravity());
  GroundList& found = body.workspace.narrow_phase;
  found.clear();
  terrain.ProbeSolid(placed.pose, collider.margin + travel + extra, time, found);
  for (Ground& surface : found) {
    CorrectSurfaceVelocity(terrain, body.state.base.position, dt, surface);
  }
  return found;
}

void AddRigidContact(const MultibodyView& body, Contact contact) {
  // Between wheels and belts, which take the coefficient of whatever they touch.
  constexpr double kTreadFriction = 0.8;
  const Collider& collider = *contact.collider;
  Ground& surface = contact.surface;
  if (collider.span) {
    const Vec3 point = surface.point + surface.gap * surface.normal;
    if (BeltPointOf(body, collider, point, surface.normal).IsAtAnEnd()) return;
  }
  const double friction = std::min(collider.friction, surface.friction.value_or(kInfinity));
  surface.friction = friction < kInfinity ? friction : kTreadFriction;
  body.workspace.contacts.push_back(contact);
}

}  // namespace rodasolo
