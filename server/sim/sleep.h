// Puts loose bodies that are at rest to sleep, and wakes those that something disturbs. A sleeping
// body is not stepped, and costs nothing until a moving one comes near.

#pragma once

#include <span>
#include <vector>

#include "collision/bvh.h"
#include "collision/terrain.h"
#include "vehicle/rover.h"

namespace rodasolo {

struct SleepContext {
  std::span<Rover> members;  // The rovers, and then the loose bodies.
  const Terrain& terrain;
  const DynamicsSettings& settings;
  double time = 0;  // s, at the start of the coming step.
  double dt = 0;    // s; its length.
};

// It holds only an index of the members' states, so it need not be saved.
class Sleep {
 public:
  // Call it after the members' states have been replaced.
  void Reindex(std::span<const Rover> members);

  // Call it after each step.
  void Update(const SleepContext& context);

  // Wakes every body that an awake member may touch in the coming step, and whatever those touch.
  void WakeDisturbed(const SleepContext& context);

  // The members that take the coming step, in ascending order.
  std::span<const int> awake() const { return awake_; }

 private:
  void WakeNeighbours(int index, const SleepContext& context);
  void Wake(int index, const SleepContext& context);
  void IndexSleepers(std::span<const Rover> members);

  std::vector<int> awake_;
  Bvh sleepers_;             // It may also hold bodies that have woken since.
  std::vector<int> recent_;  // Those that fell asleep after it was built.
};

}  // namespace rodasolo
