#pragma once

#include <future>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "net/saved_work.h"
#include "net/simulation_host.h"

namespace rodasolo {

struct BootSettings {
  std::vector<std::string> scenarios;  // Files.
  std::optional<double> speed;         // Of their clocks. Absent: lock-step.
  std::stop_token stop;                // Gives up the start.
};

// Gives a server its first simulations and snapshots: those that its last run saved, and the
// operator's scenarios. One whose solver is not there yet is tried again for as long as this lives.
class Boot {
 public:
  explicit Boot(SimulationHost& host) : host_(host), services_(host.services()) {}

  // It fails only on a scenario. What cannot be restored is logged, and its files stay.
  absl::Status Run(const BootSettings& settings);

 private:
  // Finds the saved simulation of a --scenario, if there is one, and checks that it is unedited.
  absl::StatusOr<SavedSimulation*> Match(const std::string& file, const BootSettings& settings,
                                         std::vector<SavedSimulation>& saved);
  // False if it is given up.
  bool Restore(SavedSimulation saved, const std::stop_token& stop);
  void RestoreSnapshots(const std::stop_token& stop);
  absl::Status Resume(const SavedSimulation& saved, const Snapshot& snapshot,
                      const std::stop_token& stop);
  void ResumeWhenSolverComes(const SavedSimulation& saved, const Snapshot& snapshot,
                             std::promise<void>& tried, const std::stop_token& stop);
  absl::Status StartScenario(const std::string& file, const BootSettings& settings);
  void LogNotRestored(const std::string& id, const absl::Status& why) const;

  SimulationHost& host_;
  const HostServices& services_;
  // These two last only while it runs.
  std::optional<SavedWork> work_;
  // Which simulation used which snapshot is not saved, so all that are restored count as one user.
  SnapshotUser earlier_run_;
  std::vector<std::future<void>> first_tries_;
  std::vector<std::jthread> waiting_;
};

}  // namespace rodasolo
