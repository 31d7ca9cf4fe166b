#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "service/call/log.h"
#include "service/saving/state_folder.h"

namespace rodasolo {

struct SavedSimulation {
  std::string id;
  StateNote note;
  absl::Status note_error;  // Why the note could not be read; `note` is then blank.
  bool from_release_0_1 = false;
  std::string history;  // For the log: when it was saved. LoadSimulation sets it.
  std::shared_ptr<const void> snapshot_user;
};

// Reads what a server's last run left in its state folder, and logs what is missing or damaged.
class StateLoader {
 public:
  StateLoader(const StateFolder& folder, Log log) : folder_(folder), log_(std::move(log)) {}

  // Oldest first. It changes nothing in the folder.
  std::vector<SavedSimulation> ListSimulations() const;

  // Logs whether the last run stopped cleanly, and names the simulations that it never saved.
  void ReportLastRun() const;

  // Returns its snapshot, in an epoch that no earlier run has passed, and completes `saved`.
  absl::StatusOr<Snapshot> LoadSimulation(SavedSimulation& saved);
  absl::StatusOr<Snapshot> Load(StateFolder::Kind kind, const std::string& id);

 private:
  void ReplaceNote(SavedSimulation& saved, const Snapshot& snapshot) const;

  const StateFolder& folder_;
  const Log log_;
  // The most recent terrains, so that snapshots of the same terrain share one copy again.
  std::deque<std::shared_ptr<const Terrain>> terrains_;
};

}  // namespace rodasolo
