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

#include "net/grpc/repeater.h"
#include "net/hosted_simulation.h"
#include "net/log.h"
#include "net/state_folder.h"

namespace rodasolo {

struct SaveSettings {
  double interval = 60;  // s; 0 saves only on request and at the stop.
  // Whether the operator has asked for a save since it was last called.
  std::function<bool()> requested = [] { return false; };
};

// Keeps a state folder up to date with a server's simulations and snapshots. Each is saved by a
// thread of its own, and only if it has changed. Any thread may call it.
class StateSaver {
 public:
  using Kind = StateFolder::Kind;

  StateSaver(std::unique_ptr<StateFolder> folder, Log log);
  ~StateSaver();

  const StateFolder& folder() const { return *folder_; }

  // One that is `restored` is in the folder as it now is.
  void AddSimulation(const std::string& id, std::shared_ptr<HostedSimulation> simulation,
                     StateNote note, bool restored);
  void AddSnapshot(const std::string& id, std::shared_ptr<const Snapshot> snapshot, bool restored);
  // Removes its files, whether or not it was added. No save writes them again.
  absl::Status Remove(Kind kind, const std::string& id);

  // Begins the periodic saves.
  void Start(SaveSettings settings);

  // The seconds that SaveAtStop may need, going by the solvers' settings.
  double TimeToStop() const;
  // The last save, once the simulations refuse calls. The error counts what the log names.
  absl::Status SaveAtStop();
  // Names in the log all that SaveAtStop has yet to save, when the process must end without it.
  void ReportUnfinished(const std::string& why) const;

 private:
  enum class Occasion : uint8_t { kInterval, kRequest, kStop };
  struct Entry;
  using Entries = std::vector<std::shared_ptr<Entry>>;

  // A save holds one while it works, which bounds the copies in memory. It gives it up while it
  // waits for a simulation or a solver, so that one that hangs delays no other.
  class Slot;
  struct Slots {
    std::mutex mutex;
    std::condition_variable freed;
    int free = 8;
  };

  void Add(std::shared_ptr<Entry> entry);
  Entries All() const;
  void SaveWhatIsDue(const SaveSettings& settings);
  void Launch(const std::shared_ptr<Entry>& entry, Occasion occasion);
  void JoinFinishedJobs();
  void Save(Entry& entry, Occasion occasion, Slot& slot);
  absl::Status SaveSimulation(Entry& entry, Occasion occasion, Slot& slot);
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

  std::optional<Repeater> timer_;
};

}  // namespace rodasolo
