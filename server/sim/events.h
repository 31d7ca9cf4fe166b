// Detects rollovers, chassis contact, stuck rovers and the like, and keeps a log of them.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "io/snapshot/rover_state.h"
#include "rodasolo/v1/state.pb.h"
#include "sim/world.h"

namespace rodasolo {

class Events {
 public:
  // The events that have begun and not yet ended.
  struct Conditions {
    bool overturned = false;
    bool off_terrain = false;
    bool stuck = false;
  };

  explicit Events(size_t rovers) : detectors_(rovers) {}

  // Call it after each step. `step` is the number of completed steps.
  void Observe(const World& world, uint64_t step, double rate);

  const Conditions& conditions(size_t rover) const { return detectors_[rover].conditions; }

  // Also adds the state's rovers, with only their tallies set.
  void Report(const World& world, v1::SimulationState* out) const;

  // In both, the message has an entry for each rover.
  void Save(v1::SavedState* out) const;
  static absl::StatusOr<Events> Load(const v1::SavedState& in, const WorldSize& size);

 private:
  static constexpr size_t kLogSize = 64;

  struct Entry {
    v1::EventKind kind = v1::EVENT_KIND_UNSPECIFIED;
    uint64_t step = 0;
    size_t rover = 0;
    std::optional<Obstacle> other;
  };

  struct Tally {
    Entry first;
    uint64_t count = 0;
  };

  // The state of one rover's event detection.
  struct Detector {
    void Update(const World& world, size_t index, uint64_t step, double rate);
    bool BecameStuck(const Rover& rover, double dt);

    Conditions conditions;
    bool out_of_bounds = false;
    std::optional<uint64_t> last_contact;  // The last step in which the chassis had a contact.
    std::optional<uint32_t> sensor;        // The sensor volume that the rover is in.
    // Sums over the current window of the stuck test.
    double driving_time = 0;  // s.
    double rim_travel = 0;    // m that the rims turned, or were commanded to.
    double hub_travel = 0;    // m that the hubs moved in that direction.
    std::map<v1::EventKind, Tally> tallies;
    std::vector<Entry> pending;  // Detected in this step, and not yet logged.
  };

  static absl::StatusOr<Entry> LoadEntry(const v1::SavedEvent& in, const WorldSize& size,
                                         const std::string& path);
  absl::Status LoadDetector(const v1::SavedRover& in, int rover, const WorldSize& size);
  void Add(const Entry& entry);

  std::vector<Detector> detectors_;  // By rover.
  std::array<Entry, kLogSize> log_;  // A ring buffer of the latest events.
  uint64_t count_ = 0;
};

// Freezes rovers and loose bodies that have fallen off the terrain, after a step that ended at
// `time` (s).
void StopFallenRovers(World& world, double time);

}  // namespace rodasolo
