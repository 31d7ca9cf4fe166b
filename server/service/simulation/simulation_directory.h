#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "service/saving/state_note.h"
#include "service/simulation/hosted_simulation.h"

namespace rodasolo {

struct NewSimulation {
  std::string id;
  std::unique_ptr<Simulation> simulation;
  // Its name, and its pacing with the defaults filled in. One with an origin never expires.
  StateNote note;
  Quota::Permit permit;
  bool restored = false;
  bool expected = false;  // Set after Expect. Add then fails if a client has deleted it meanwhile.
  SnapshotUser snapshot_user = NewSnapshotUser();
};

// Checks the name that a client gives to a simulation or a snapshot.
absl::Status CheckLabel(const std::string& name);

// Owns a server's simulations and snapshots, from creation to deletion or shutdown. Thread-safe.
class SimulationDirectory {
 public:
  using Hosted = std::shared_ptr<HostedSimulation>;

  explicit SimulationDirectory(const HostServices& services);
  ~SimulationDirectory() { ShutDown().IgnoreError(); }

  const HostServices& services() const { return services_; }
  SnapshotStore& snapshots() { return snapshots_; }

  absl::StatusOr<PublishedState> Add(NewSimulation incoming);
  // The simulation counts as in use for as long as the result lives.
  absl::StatusOr<Hosted> Find(const std::string& id);
  absl::Status List(v1::ListSimulationsResponse* response) const;
  absl::Status Delete(const std::string& id);

  // Before Open, an unknown id may still be restored, so its calls are told to retry.
  void Open() { open_ = true; }
  // Makes calls for `id` fail with `meanwhile` until it is added or deleted. StillExpect updates
  // that error, and returns false once either has happened.
  void Expect(const std::string& id, const absl::Status& meanwhile);
  bool StillExpect(const std::string& id, const absl::Status& meanwhile);

  // Deletes those that have been unused for that long. A running pacer counts as use.
  std::vector<Expired> Expire(double seconds);
  std::string LongestUnused() const { return simulations_.LongestUnused("DeleteSimulation"); }

  // Refuses later calls, and saves everything if there is a state folder.
  absl::Status StopAndSave();
  // Calls StopAndSave, and then closes every simulation.
  absl::Status ShutDown();
  bool closed() const { return simulations_.closed(); }

 private:
  absl::Status End(const std::string& id, const Hosted& hosted) const;

  const HostServices& services_;
  std::atomic<bool> open_ = false;
  SnapshotStore snapshots_;
  Registry<HostedSimulation> simulations_;
  std::vector<Registry<HostedSimulation>::Item> stopped_;  // From StopAndSave until ShutDown.
  std::mutex mutex_;  // Also ensures that the saver learns of each one before it can be removed.
  int64_t last_created_ = 0;
  std::map<std::string, absl::Status> expected_;
};

}  // namespace rodasolo
