#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "service/call/log.h"
#include "service/call/periodic_task.h"
#include "service/saving/state_folder.h"
#include "service/simulation/hosted_simulation.h"

namespace rodasolo {

struct SaveSettings {
  double interval = 60;  // Seconds; 0 saves only on request and at the stop.
  // Whether the operator has asked for a save since it was last called.
  std::function<bool()> requested = [] { return false; };
};

// Keeps a state folder up to date with a server's simulations and snapshots. Each is saved on its
// own thread, and only if it has changed. Thread-safe.
class StateSaver {
 public:
  using Kind = StateFolder::Kind;

  StateSaver(std::unique_ptr<StateFolder> folder, Log log)
      : folder_(std::move(folder)), log_(std::move(log)) {}

  const StateFolder& folder() const { return *folder_; }

  // If it is `restored`, the folder already has its current state.
  void AddSimulation(const std::string& id, std::shared_ptr<HostedSimulation> simulation,
                     StateNote note, bool restored);
  void AddSnapshot(const std::string& id, std::shared_ptr<const Snapshot> snapshot, bool restored);
  // Removes its files, whether or not it was added. No save writes them again.
  absl::Status Remove(Kind kind, const std::string& id);

  void Start(SaveSettings settings);

  // The seconds that SaveAtStop may need, based on the solvers' timeouts.
  double TimeToStop() const;
  // The final save, once the simulations refuse calls. The error counts the failures in the log.
  absl::Status SaveAtStop();
  // Logs everything that SaveAtStop has not saved yet, before a forced exit.
  void ReportUnfinished(const std::string& why) const;

 private:
  enum class Trigger : uint8_t { kInterval, kRequest, kStop };
  struct Entry;
  using Entries = std::vector<std::shared_ptr<Entry>>;

  // A semaphore permit that a save holds while it works, which bounds the copies in memory. It is
  // released while waiting for a simulation or a solver, so that a hung one delays no other.
  class Slot;
  struct Slots {
    std::mutex mutex;
    std::condition_variable freed;
    int free = 8;
  };

  void Add(const std::shared_ptr<Entry>& entry);
  Entries All() const;
  void SaveWhatIsDue(const SaveSettings& settings);
  void Launch(const std::shared_ptr<Entry>& entry, Trigger trigger);
  void JoinFinishedJobs();
  void Save(Entry& entry, Trigger trigger, Slot& slot);
  absl::Status SaveSimulation(Entry& entry, Trigger trigger, Slot& slot);
  absl::Status UpdateNote(Entry& entry, const StateNote& note);
  absl::Status Write(Entry& entry, const Snapshot& snapshot, StateFolder::Time taken);
  void Report(const Entry& entry, LogLevel level, const char* event, const std::string& text) const;

  const std::unique_ptr<StateFolder> folder_;
  const Log log_;
  Slots slots_;
  std::atomic<bool> stopping_ = false;

  mutable std::mutex mutex_;
  std::map<std::pair<Kind, std::string>, std::shared_ptr<Entry>> entries_;

  // Only the timer's thread uses these, and SaveAtStop once that has ended.
  WallClock::time_point last_round_;
  bool requests_wait_ = false;
  std::list<std::future<void>> jobs_;

  std::optional<PeriodicTask> timer_;
};

}  // namespace rodasolo
