// Notices rollovers, chassis contact, stuck rovers and the like.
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
  // Those of a rover's events that have begun and not ended.
  struct Conditions {
    bool overturned = false;
    bool off_terrain = false;
    bool stuck = false;
  };

  explicit Events(size_t rovers) : watches_(rovers), news_(rovers), tallies_(rovers) {}

  // Call it after each step. `step` counts those done.
  void Observe(const World& world, uint64_t step, double rate);

  Conditions Now(size_t rover) const {
    return {watches_[rover].overturned, watches_[rover].off_terrain, watches_[rover].stuck};
  }

  // Also adds the state's rovers, with nothing but their tallies.
  void Report(const World& world, v1::SimulationState* out) const;

  // Both take a state whose `rovers` are as many as the world's.
  void Save(v1::SavedState* out) const;
  static absl::StatusOr<Events> Load(const v1::SavedState& in, const WorldSize& size);

 private:
  static constexpr size_t kKept = 64;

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

  struct Watch {
    bool overturned = false;
    bool off_terrain = false;
    bool stuck = false;
    bool out_of_bounds = false;
    std::optional<uint64_t> last_touch;  // The step in which the chassis last touched.
    std::optional<uint32_t> sensor;
    // Since it was first told to drive, or last judged.
    double driving_time = 0;  // s.
    double asked = 0;         // m that its rims turned, or were told to.
    double made = 0;          // m that its hubs moved that way.
  };

  // What began in a step.
  struct News {
    bool touched = false;
    bool overturned = false;
    bool left_terrain = false;
    bool entered_sensor = false;
    bool stuck = false;
    bool out_of_bounds = false;
  };

  static News Update(const World& world, const Rover& rover, uint64_t step, double rate,
                     Watch& watch);
  static bool BecameStuck(const Rover& rover, double dt, Watch& watch);
  static void ReportEntry(const World& world, const Entry& entry, v1::Event* out);
  static void SaveEntry(const Entry& entry, v1::SavedEvent* out);
  static absl::StatusOr<Entry> LoadEntry(const v1::SavedEvent& in, const WorldSize& size,
                                         const std::string& path);

  void Add(const Entry& entry);
  absl::Status LoadWatch(const v1::SavedRover& in, size_t rover, const WorldSize& size);

  std::vector<Watch> watches_;
  std::vector<News> news_;
  std::vector<std::map<v1::EventKind, Tally>> tallies_;  // By rover.
  std::array<Entry, kKept> ring_;                        // The latest.
  uint64_t count_ = 0;
};

}  // namespace rodasolo
