#include "multibody/collision/pair_contacts.h"

#include <algorithm>
#include <ranges>

#include "boundary/speculative_margin.h"
#include "multibody/collision/placement.h"
#include "multibody/collision/terrain_contacts.h"

namespace rodasolo {
namespace {

auto AllOf(std::span<const MultibodyView> bodies) {
  return std::views::iota(0, static_cast<int>(bodies.size()));
}

bool AreSpheresWithin(const PosedSolid& a, const PosedSolid& b, double gap) {
  return (a.center - b.center).squaredNorm() <= Square(a.solid->radius() + b.solid->radius() + gap);
}

// A contact's rows belong to the collider that ranks higher, so that it gets its belt's or its
// tyre's laws. A loose body ranks lowest.
int RankOf(const ColliderView& view) {
  if (view.collider().span) return 3;
  return view.collider().is_wheel() ? 2 : view.body.model.is_loose() ? 0 : 1;
}

// m that a wheel's strut may extend.
double ExtensionOf(const ColliderView& view) {
  const std::optional<int>& strut = view.collider().strut;
  return strut ? view.body.state.positions[*strut] : 0;
}

}  // namespace

bool CollideColliders(const ColliderView& a, const ColliderView& b, double travel) {
  if (RankOf(b) > RankOf(a)) return CollideColliders(b, a, travel);
  const Collider& own = a.collider();
  const Collider& other = b.collider();
  const double margin = travel + own.margin + ExtensionOf(a);
  if (!AreSpheresWithin(a.placed().pose, b.placed().pose, margin)) return false;

  GroundList& found = a.body.workspace.narrow_phase;
  found.clear();
  if (own.is_wheel()) {
    WheelProbe probe = ProbeOf(a.body, own, margin);
    // A ray would miss another wheel, and a sphere would meet it too soon from the side.
    if (other.is_wheel()) probe.kind = ProbeKind::kCylinder;
    ProbeWheelOnSolid(probe, b.placed().pose, found);
  } else {
    ProbeSolidOnSolid(a.placed().pose, margin, b.placed().pose, found);
  }
  const size_t before = a.body.workspace.contacts.size();
  for (Ground& surface : found) {
    if (other.span && BeltPointOf(b.body, other, surface.point, -surface.normal).IsAtAnEnd())
      continue;
    surface.friction = other.friction;
    surface.velocity = b.body.MotionOf(other.link).VelocityAt(surface.point);
    surface.surface_id = b.body.model.surface_id;
    AddRigidContact(a.body, {&own, surface, ColliderRef{b.body.workspace.index, &other}});
  }
  return a.body.workspace.contacts.size() > before;
}

bool AreWithin(const ColliderView& a, const ColliderView& b, double gap) {
  const double margin = std::max(0.0, gap);
  if (!AreSpheresWithin(a.placed().pose, b.placed().pose, margin)) return false;
  GroundList& found = a.body.workspace.narrow_phase;
  found.clear();
  ProbeSolidOnSolid(a.placed().pose, margin, b.placed().pose, found);
  return !found.empty() && found.front().gap < gap;
}

bool AreWithin(const MultibodyView& a, const MultibodyView& b, double gap) {
  PlaceColliders(a);
  PlaceColliders(b);
  for (size_t i = 0; i < a.model.colliders.size(); ++i) {
    for (size_t j = 0; j < b.model.colliders.size(); ++j) {
      if (AreWithin(ColliderView{a, i}, ColliderView{b, j}, gap)) return true;
    }
  }
  return false;
}

double RelativeTravel(const MultibodyView& a, const MultibodyView& b,
                      const DynamicsSettings& settings, double dt) {
  const Vec3& frame = b.state.base.linear_velocity;
  return TravelBound(SpeedBound(a, frame) + SpeedBound(b, frame), dt, settings.ScaleGravity());
}

template <typename Indices, typename Visit>
void PairCollider::ForEachNearPair(std::span<const MultibodyView> bodies, const Indices& chosen,
                                   double dt, const Visit& visit) {
  broad_phase_.Clear();
  for (const int i : chosen) {
    const MultibodyView& body = bodies[i];
    if (!body.state.frozen) broad_phase_.Add(i, body.state.base.position, SweptRadius(body, dt));
  }
  broad_phase_.ForEachPair([&](int a, int b) {
    const bool are_rovers = !bodies[a].model.is_loose() && !bodies[b].model.is_loose();
    return (are_rovers && !rovers_collide_) || visit(a, b);
  });
}

const BodyPairs& PairCollider::Collide(std::span<const MultibodyView> bodies,
                                       std::span<const int> chosen,
                                       const DynamicsSettings& settings, double dt) {
  touching_.clear();
  ForEachNearPair(bodies, chosen, dt, [&](int a, int b) {
    if (!std::ranges::binary_search(excluded_, std::pair(a, b))) touching_.emplace_back(a, b);
    return true;
  });
  if (touching_.empty()) return touching_;

  // A steady order of contacts keeps the warm start valid.
  std::ranges::sort(touching_);
  is_placed_.assign(bodies.size(), 0);
  std::erase_if(touching_, [&](const std::pair<int, int>& pair) {
    for (const int i : {pair.first, pair.second}) {
      if (std::exchange(is_placed_[i], 1) == 0) PlaceColliders(bodies[i]);
    }
    const MultibodyView& a = bodies[pair.first];
    const MultibodyView& b = bodies[pair.second];
    const double travel = RelativeTravel(a, b, settings, dt);
    bool touch = false;
    for (size_t i = 0; i < a.model.colliders.size(); ++i) {
      for (size_t j = 0; j < b.model.colliders.size(); ++j) {
        const double speed = a.workspace.placed[i].joint_speed + b.workspace.placed[j].joint_speed;
        touch |= CollideColliders({a, i}, {b, j}, travel + TravelBound(speed, dt, 0));
      }
    }
    return !touch;
  });
  return touching_;
}

bool PairCollider::HasMorePairsThan(size_t limit, std::span<const MultibodyView> bodies) {
  size_t count = 0;
  ForEachNearPair(bodies, AllOf(bodies), 0, [&](int /*a*/, int /*b*/) { return ++count <= limit; });
  return count > limit;
}

BodyPairs PairCollider::ExcludeOverlappingRovers(std::span<const MultibodyView> bodies) {
  constexpr double kOverlap = 1e-3;  // m.
  BodyPairs overlapping;
  ForEachNearPair(bodies, AllOf(bodies), 0, [&](int a, int b) {
    if (AreWithin(bodies[a], bodies[b], -kOverlap)) overlapping.emplace_back(a, b);
    return true;
  });
  std::ranges::sort(overlapping);
  excluded_ = overlapping;
  std::erase_if(excluded_, [&](const auto& pair) { return bodies[pair.second].model.is_loose(); });
  return overlapping;
}

}  // namespace rodasolo
