// Collision detection between multibodies.

#pragma once

#include <span>

#include "collision/broad_phase.h"
#include "multibody/workspace.h"
#include "solver/islands.h"

namespace rodasolo {

// One collider of a multibody whose colliders have been placed.
struct ColliderView {
  const Collider& collider() const { return body.model.colliders[index]; }
  const PlacedCollider& placed() const { return body.workspace.placed[index]; }

  const MultibodyView& body;
  size_t index = 0;
};

// Adds the contacts of two colliders to one of their multibodies, and returns whether there are
// any. They may come `travel` (m) nearer in the step.
bool CollideColliders(const ColliderView& a, const ColliderView& b, double travel);

// Whether the gap between two colliders is below `gap` (m), which is negative for an overlap.
bool AreWithin(const ColliderView& a, const ColliderView& b, double gap);

// The same for any colliders of two multibodies.
bool AreWithin(const MultibodyView& a, const MultibodyView& b, double gap);

// m that two multibodies' bases may approach in `dt` (s).
double RelativeTravel(const MultibodyView& a, const MultibodyView& b,
                      const DynamicsSettings& settings, double dt);

class PairCollider {
 public:
  // Adds the contacts among the `chosen` multibodies, and returns the pairs that have any, in
  // order.
  const BodyPairs& Collide(std::span<const MultibodyView> bodies, std::span<const int> chosen,
                           const DynamicsSettings& settings, double dt);

  // Whether the broad phase finds more than `limit` pairs. It stops counting there.
  bool HasMorePairsThan(size_t limit, std::span<const MultibodyView> bodies);

  // Disables collisions between rovers that overlap, and returns all the overlapping pairs.
  BodyPairs ExcludeOverlappingRovers(std::span<const MultibodyView> bodies);

  // Lets only loose bodies collide, with each other and with rovers.
  void ExcludeAllRovers() { rovers_collide_ = false; }

 private:
  // Calls visit(a, b) for each pair that the broad phase finds, until it returns false.
  template <typename Indices, typename Visit>
  void ForEachNearPair(std::span<const MultibodyView> bodies, const Indices& chosen, double dt,
                       const Visit& visit);

  BroadPhase broad_phase_;
  BodyPairs touching_;
  BodyPairs excluded_;           // Sorted.
  std::vector<char> is_placed_;  // By multibody.
  bool rovers_collide_ = true;
};

}  // namespace rodasolo
