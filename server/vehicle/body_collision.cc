#include "vehicle/body_collision.h"

#include <algorithm>

#include "multibody/collision/placement.h"
#include "multibody/collision/self_collision.h"
#include "multibody/collision/terrain_contacts.h"

namespace rodasolo {
namespace {

// m; the berms beside a rover's ruts are lower than the ruts are deep.
double BermHeight(const Rover& rover) {
  double deepest = 0;
  for (const WheelData& wheel : rover.state.wheels) {
    deepest = std::max(deepest, wheel.soil.coupling.normal.sinkage);
  }
  return std::min(deepest, rover.model->length);
}

void AddToQuery(int index, const PosedSolid& pose, Rover& rover) {
  const Collider& collider = rover.BodyCollider(index);
  BodyState& body = rover.workspace.bodies[index];
  rover.state.bodies.resize(rover.workspace.bodies.size());
  const SoilHistory& history = rover.state.bodies[index].soil;
  static_cast<Motion&>(body) = MotionOf(rover.Body(), collider, pose);
  body.applied = history.applied;
  body.guards = history.guards;
  if (collider.span) {
    const Collider& wheel = rover.model->colliders[collider.span->front];
    const Kinematics::Link& hub = rover.link(wheel.link);
    body.belt_speed = wheel.radius * (hub.angular_velocity - body.angular_velocity).dot(hub.axis);
  }
  rover.workspace.queried.push_back(index);
}

void CollideBody(const CollisionContext& context, double speed, int index, Rover& rover) {
  const StepSettings& settings = context.settings;
  const MultibodyView view = rover.Body();
  const Collider& collider = rover.BodyCollider(index);
  const PlacedCollider placed = Place(view, collider);
  BodyState& body = rover.workspace.bodies[index];
  body.ground.reset();
  body.more_ground.clear();
  if (context.terrain != nullptr) {
    const TerrainProbe probe{*context.terrain, settings, speed, context.time, context.dt};
    const double berms = settings.takes_bodies ? BermHeight(rover) : 0;
    for (const Ground& ground : probe(view, collider, placed, berms)) {
      if (ground.friction || !(settings.takes_bodies || collider.span)) {
        AddRigidContact(view, {&collider, ground});
      } else if (body.ground) {
        body.more_ground.push_back(ground);
      } else {
        body.ground = ground;
      }
    }
  }
  if (!settings.takes_bodies) return;
  std::vector<BodyData>& data = rover.state.bodies;
  if (body.ground || settings.queries_all_bodies || rover.model->is_loose() ||
      (!data.empty() && data[index].touched)) {
    AddToQuery(index, placed.pose, rover);
  } else if (!data.empty()) {
    data[index] = {};
  }
}

}  // namespace

void CollideBodies(const CollisionContext& context, double speed, Rover& rover) {
  rover.workspace.queried.clear();
  for (int i = 0; i < std::ssize(rover.workspace.bodies); ++i)
    CollideBody(context, speed, i, rover);
  if (!rover.model->self_pairs.empty()) CollideWithSelf(rover.Body(), context.settings, context.dt);
}

}  // namespace rodasolo
