#pragma once

#include <future>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "service/saving/state_loader.h"
#include "service/simulation/simulation_directory.h"

namespace rodasolo {

struct StartupSettings {
  std::vector<std::string> scenarios;  // Files.
  std::optional<double> speed;         // Their real-time speed. Absent: lock-step.
  std::stop_token stop;                // Cancels the start.
};

// Loads a server's initial simulations and snapshots: those that its last run saved, and the
// operator's scenarios. While it lives, it retries any whose solver is not available yet.
class Startup {
 public:
  explicit Startup(SimulationDirectory& directory)
      : directory_(directory), services_(directory.services()) {}

  // Only a bad scenario is an error. A failed restore is logged, and its files are kept.
  absl::Status Run(const StartupSettings& settings);

 private:
  // Finds the saved simulation of a --scenario, if there is one, and checks that it is unedited.
  absl::StatusOr<SavedSimulation*> Match(const std::string& file, const StartupSettings& settings,
                                         std::vector<SavedSimulation>& saved);
  // Returns false if it failed and will not be retried.
  bool Restore(SavedSimulation saved, const std::stop_token& stop);
  void RestoreSnapshots(const std::stop_token& stop);
  absl::Status Resume(const SavedSimulation& saved, const Snapshot& snapshot,
                      const std::stop_token& stop);
  void ResumeWhenSolverComes(const SavedSimulation& saved, const Snapshot& snapshot,
                             std::promise<void>& tried, const std::stop_token& stop);
  absl::Status StartScenario(const std::string& file, const StartupSettings& settings);
  void LogNotRestored(const std::string& id, const absl::Status& why) const;

  SimulationDirectory& directory_;
  const HostServices& services_;
  std::optional<v1::Pacing> pacing_;   // From --speed.
  std::optional<StateLoader> loader_;  // Only during Run.
  // Which simulation used which snapshot is not saved, so all restored ones count as one user.
  SnapshotUser earlier_run_;
  std::vector<std::future<void>> first_tries_;
  std::vector<std::jthread> waiting_;
};

}  // namespace rodasolo
