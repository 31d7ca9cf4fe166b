#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "net/log.h"
#include "net/state_folder.h"

namespace rodasolo {

struct SavedSimulation {
  std::string id;
  StateNote note;
  absl::Status note_fault;  // If the note could not be read, and is a blank one.
  bool from_release_0_1 = false;
  std::string history;  // For the log, once it is loaded: how far back it goes.
  std::shared_ptr<const void> snapshot_user;
};

// Reads what a server's last run left in its state folder, and logs what is missing or damaged.
class SavedWork {
 public:
  SavedWork(const StateFolder& folder, Log log) : folder_(folder), log_(std::move(log)) {}

  // Oldest first. It changes nothing in the folder.
  std::vector<SavedSimulation> ListSimulations() const;

  // Says whether the last run stopped cleanly, and names the simulations that it never saved.
  void ReportLastRun() const;

  // Gives its snapshot, in an epoch that no run has passed, and completes `saved`.
  absl::StatusOr<Snapshot> LoadSimulation(SavedSimulation& saved);
  absl::StatusOr<Snapshot> Load(StateFolder::Kind kind, const std::string& id);

 private:
  void ReplaceNote(SavedSimulation& saved, const Snapshot& snapshot) const;

  const StateFolder& folder_;
  const Log log_;
  // Each file has its own copy of a terrain that the last run held once. These are the latest.
  std::deque<std::shared_ptr<const Terrain>> terrains_;
};

}  // namespace rodasolo
