// What a Simulation holds. Only its own files include this.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/events.h"
#include "sim/orders.h"
#include "sim/saved/recorder.h"
#include "sim/saved/snapshot.h"
#include "sim/simulation.h"
#include "sim/world.h"

namespace rodasolo {

// A rover's commands from the scenario.
struct Timeline {
  std::vector<std::pair<double, Orders>> entries;  // Each with the first step in which it acts.
  size_t next = 0;
};

// What clients have told a rover since the scenario's last command for it.
struct ClientControl {
  bool active = false;                  // The command in force is a client's.
  std::optional<v1::Command> standing;  // The latest that was not temporary.
};

struct Simulation::Parts {
  // A `terrain` stands in for the scenario's. There is no soil yet.
  absl::Status Build(const Terrain* terrain, const ResourceLimits& limits);
  void WarnOfOverlaps();

  // Sets a soil up for that epoch, and calls `then`. Only if both succeed does it take over.
  absl::Status ChangeSoil(std::unique_ptr<Soil> fresh, uint64_t new_epoch,
                          const ResourceLimits& limits,
                          const std::function<absl::Status(Soil&, const SoilTraits&)>& then);
  absl::StatusOr<SoilTraits> SetUpSoil(Soil& fresh, uint64_t new_epoch) const;
  // Sends the world's queries to `soil`, through the recorder if there is one.
  void ConnectSoil(SoilTraits traits);

  void Rewind();
  void FollowTimelines();
  absl::StatusOr<int> FindRover(const std::string& name, const std::string& path) const;

  // These are in simulation_saving.cc.
  void SaveSoilSettings(v1::SavedSoil* out) const;
  void SaveBodySide(v1::SavedState* out) const;
  absl::Status CheckSameScenario(const Snapshot& snapshot);
  absl::Status RestoreSoil(const Snapshot& snapshot, const v1::RemoteSoil* solver,
                           uint64_t new_epoch, std::vector<std::string>& warnings,
                           const ResourceLimits& limits);
  const std::shared_ptr<const v1::Scenario>& SavedScenario();
  // If it is recording, `fill` says what has just been done.
  template <typename Fill>
  void Record(const Fill& fill) {
    if (recorder == nullptr) return;
    fill(recorder->entry());
    if (!recorder->Commit()) DropRecorder();
  }
  void RecordJump(v1::RecordedJump* (v1::RecordingEntry::*kind)());
  void DropRecorder();

  double rate() const { return loaded.scenario.rate(); }
  double time() const { return static_cast<double>(step) / rate(); }

  LoadedScenario loaded;
  SoilFactory soils;
  std::string id;
  std::unique_ptr<World> world;
  std::vector<RoverState> starts;
  std::vector<Timeline> timelines;
  std::shared_ptr<const v1::Scenario> saved_scenario;  // As snapshots share it, once one is taken.
  std::shared_ptr<const SoilFiles> soil_files;
  std::unique_ptr<Recorder> recorder;

  // With the world's state and the soil's, a snapshot holds these.
  Events events{0};
  uint64_t step = 0;
  uint64_t epoch = 0;
  std::vector<ClientControl> client_control;  // By rover.
  bool soil_awaits_jump = false;  // The epoch has risen since the soil last heard of it.

  // Cancel reads these from another thread.
  std::mutex soil_mutex;
  std::unique_ptr<Soil> soil;
  Soil* arriving_soil = nullptr;
  bool cancelled = false;
};

}  // namespace rodasolo
