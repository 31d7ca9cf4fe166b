#include "multibody/collision/self_collision.h"

#include <algorithm>

#include "boundary/speculative_margin.h"
#include "multibody/collision/pair_contacts.h"
#include "multibody/collision/placement.h"

namespace rodasolo {
namespace {

bool IsRunningGear(const Collider& collider) { return collider.is_wheel() || collider.span; }

int CarrierOf(const MultibodyModel& model, const Collider& collider) {
  if (collider.span) return model.colliders[collider.span->front].mount;
  return collider.is_wheel() ? collider.mount : collider.link;
}

bool Adjoin(const MultibodyModel& model, const Collider& a, const Collider& b) {
  const int first = CarrierOf(model, a);
  const int second = CarrierOf(model, b);
  if (first == second) return true;
  if (IsRunningGear(a) && IsRunningGear(b)) return a.span || b.span;
  if (IsRunningGear(a) || IsRunningGear(b)) return a.is_envelope || b.is_envelope;
  return model.joints[std::max(first, second)].parent == std::min(first, second);
}

// A quick test for the usual case, a rocker-bogie whose wheels are far from each other.
bool AreWheelsApart(const MultibodyView& body, const Collider& a, const Collider& b) {
  if (!a.is_wheel() || !b.is_wheel()) return false;
  const Vec3 apart = body.link(a.link).origin - body.link(b.link).origin;
  return apart.squaredNorm() > Square(1.3 * (a.solid->radius() + b.solid->radius()));
}

}  // namespace

std::vector<std::pair<int, int>> FindSelfPairs(const MultibodyModel& model) {
  std::vector<std::pair<int, int>> pairs;
  if (model.link_count == 0) return pairs;
  const MultibodyState start = StartOf(model);
  MultibodyWorkspace workspace;
  workspace.kinematics.Update(model, start);
  const MultibodyView body{model, start, workspace};
  PlaceColliders(body);
  for (size_t i = 0; i < model.colliders.size(); ++i) {
    for (size_t j = i + 1; j < model.colliders.size(); ++j) {
      if (Adjoin(model, model.colliders[i], model.colliders[j]) ||
          AreWithin(ColliderView{body, i}, ColliderView{body, j}, 1e-3 * model.length)) {
        continue;
      }
      pairs.emplace_back(i, j);
    }
  }
  return pairs;
}

void CollideWithSelf(const MultibodyView& body, const DynamicsSettings& settings, double dt) {
  bool is_placed = false;
  for (const auto& [i, j] : body.model.self_pairs) {
    if (AreWheelsApart(body, body.model.colliders[i], body.model.colliders[j])) continue;
    if (!std::exchange(is_placed, true)) PlaceColliders(body);
    const ColliderView a{body, static_cast<size_t>(i)};
    const ColliderView b{body, static_cast<size_t>(j)};
    const double speed = a.placed().joint_speed + b.placed().joint_speed;
    CollideColliders(a, b, TravelBound(speed, dt, settings.ScaleGravity()));
  }
}

}  // namespace rodasolo
