#include "multibody/collision_detection.h"

#include <algorithm>
#include <ranges>

#include "boundary/speculative_margin.h"

namespace rodasolo {
namespace {

auto AllOf(std::span<const MultibodyView> bodies) {
  return std::views::iota(0, static_cast<int>(bodies.size()));
}

// The narrow phase of a multibody's colliders against the boxes of another. Returns whether it
// added any contact. `travel` is in m.
bool CollideWithBoxesOf(const MultibodyView& body, const MultibodyView& other, int other_index,
                        double travel, bool with_own_boxes) {
  std::vector<Contact>& contacts = body.workspace.contacts;
  GroundList& found = body.workspace.narrow_phase;
  const size_t before = contacts.size();
  for (const Collider& obstacle : other.model.colliders) {
    if (!obstacle.box) continue;
    const OrientedBox box = BoxOf(other, obstacle);
    for (const Collider& collider : body.model.colliders) {
      found.clear();
      const double margin = travel + collider.margin;
      if (!collider.box) {
        const double extension = collider.strut ? body.state.positions[*collider.strut] : 0;
        ProbeWheelOnBox(ProbeOf(body, collider, margin + extension), box, found);
      } else if (with_own_boxes) {
        ProbeBoxOnBox(BoxOf(body, collider), margin, box, found);
      }
      for (Ground& surface : found) {
        surface.friction = std::min(collider.friction, obstacle.friction);
        surface.velocity = other.MotionOf(obstacle.link).VelocityAt(surface.point);
        contacts.push_back({&collider, surface, BodyId{other_index, obstacle.link}});
      }
    }
  }
  return contacts.size() > before;
}

bool BoxesOverlap(const MultibodyView& a, const MultibodyView& b) {
  GroundList& found = a.workspace.narrow_phase;
  found.clear();
  for (const Collider& first : a.model.colliders) {
    if (!first.box) continue;
    for (const Collider& second : b.model.colliders) {
      if (second.box) ProbeBoxOnBox(BoxOf(a, first), 0, BoxOf(b, second), found);
    }
  }
  return std::ranges::any_of(found, [](const Ground& surface) { return surface.gap < -1e-3; });
}

}  // namespace

OrientedBox BoxOf(const MultibodyView& body, const Collider& collider) {
  const Kinematics::Link& link = body.link(collider.link);
  return {body.state.base.position + link.origin + link.axes * collider.box->center, link.axes,
          collider.box->half_size};
}

void CorrectSurfaceVelocity(const Terrain& terrain, const Vec3& base_position, double dt,
                            Ground& surface) {
  if (surface.surface_id == 0) return;
  const Motion& body = terrain.bodies()[surface.surface_id - 1].motion;
  const Vec3& spin = body.angular_velocity;
  const Vec3 arm = base_position - surface.point;
  surface.velocity +=
      dt / 2 * spin.cross(surface.velocity + spin.cross(arm) - body.linear_velocity);
}

void CollideWithTerrain(const MultibodyView& body, double speed, const Terrain& terrain,
                        const DynamicsSettings& settings, double time, double dt) {
  const double travel = TravelBound(speed + terrain.MaxBodySpeed(), dt, settings.ScaleGravity());
  GroundList& found = body.workspace.narrow_phase;
  for (const Collider& collider : body.model.colliders) {
    if (collider.is_wheel()) continue;
    found.clear();
    if (collider.box) {
      terrain.ProbeBox(BoxOf(body, collider), collider.margin + travel, time, found);
    } else {
      terrain.ProbeWheel(ProbeOf(body, collider, collider.margin + travel), time, found);
    }
    for (Ground& surface : found) {
      CorrectSurfaceVelocity(terrain, body.state.base.position, dt, surface);
      surface.friction = std::min(collider.friction, surface.friction.value_or(kInfinity));
      body.workspace.contacts.push_back({&collider, surface});
    }
  }
}

template <typename Indices>
void PairCollider::FillBroadPhase(std::span<const MultibodyView> bodies, const Indices& chosen,
                                  double dt) {
  broad_phase_.Clear();
  for (const int i : chosen) {
    const MultibodyView& body = bodies[i];
    if (body.state.frozen) continue;
    // Joints can swing a collider somewhat further out than it is at rest.
    broad_phase_.Add(i, body.state.base.position,
                     1.3 * body.model.radius + 2 * dt * SpeedBound(body));
  }
}

const BodyPairs& PairCollider::Collide(std::span<const MultibodyView> bodies,
                                       std::span<const int> chosen,
                                       const DynamicsSettings& settings, double dt) {
  touching_.clear();
  FillBroadPhase(bodies, chosen, dt);
  broad_phase_.ForEachPair([&](int a, int b) {
    if (std::ranges::binary_search(excluded_, std::pair(a, b))) return true;
    const Vec3& frame = bodies[b].state.base.linear_velocity;
    const double speed = SpeedBound(bodies[a], frame) + SpeedBound(bodies[b], frame);
    const double travel = TravelBound(speed, dt, settings.ScaleGravity());
    const bool first = CollideWithBoxesOf(bodies[a], bodies[b], b, travel, true);
    const bool second = CollideWithBoxesOf(bodies[b], bodies[a], a, travel, false);
    if (first || second) touching_.emplace_back(a, b);
    return true;
  });
  return touching_;
}

bool PairCollider::HasMorePairsThan(size_t limit, std::span<const MultibodyView> bodies) {
  size_t count = 0;
  FillBroadPhase(bodies, AllOf(bodies), 0);
  broad_phase_.ForEachPair([&](int /*a*/, int /*b*/) { return ++count <= limit; });
  return count > limit;
}

const BodyPairs& PairCollider::ExcludeOverlappingPairs(std::span<const MultibodyView> bodies) {
  excluded_.clear();
  FillBroadPhase(bodies, AllOf(bodies), 0);
  broad_phase_.ForEachPair([&](int a, int b) {
    if (BoxesOverlap(bodies[a], bodies[b])) excluded_.emplace_back(a, b);
    return true;
  });
  std::ranges::sort(excluded_);
  return excluded_;
}

}  // namespace rodasolo
