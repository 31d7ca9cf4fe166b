#include "net/state_saver.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "io/text/text.h"
#include "io/wire/rules.h"

namespace rodasolo {
namespace {

constexpr std::chrono::milliseconds kSaveTimerPeriod{50};
constexpr double kTimeForDisk = 30;  // s allowed at the stop, beyond the solvers' own.
// A supervisor may kill the server before its own deadline, so by then the log names what is left.
constexpr std::chrono::seconds kNameSlowSavesAfter{3};
constexpr int64_t kNeverSaved = -1;

}  // namespace

struct StateSaver::Entry {
  Kind kind = Kind::kSimulation;
  std::string id;
  std::string name;
  std::shared_ptr<HostedSimulation> simulation;  // It has this or `snapshot`.
  std::shared_ptr<const Snapshot> snapshot;
  StateFolder::Time added = StateFolder::Time::clock::now();

  std::atomic<int64_t> saved_step = kNeverSaved;
  // A solver's save stops its simulation, which then gets as long again before the next is due.
  std::atomic<WallClock::time_point> rests_until;
  std::atomic<int> jobs = 0;
  std::atomic<bool> finished = false;  // Its save at the stop has ended, and is in the log.
  bool requested = false;              // The timer's thread owes it a save.

  std::mutex saving;  // A job holds it from start to end, and it guards the next four.
  StateNote note;
  std::string note_in_folder;
  std::optional<uint64_t> saved_revision;
  absl::Status outcome;

  std::mutex files;  // Held while they are written or removed.
  std::atomic<bool> removed = false;

  bool HasChanged() {
    const std::unique_lock lock(saving, std::try_to_lock);
    if (!lock.owns_lock()) return false;
    if (snapshot != nullptr) return saved_step == kNeverSaved;
    if (!outcome.ok() || saved_revision != simulation->revision()) return true;
    StateNote now = note;
    now.Follow(simulation->board().Info());
    return ToText(now) != note_in_folder;
  }

  std::string WhatIsLeft() const {
    if (saved_step == kNeverSaved) return "it has no earlier save";
    return absl::StrCat("its save at step ", saved_step.load(), " stays");
  }
};

class StateSaver::Slot {
 public:
  explicit Slot(Slots& slots) : slots_(slots) { Acquire(); }
  Slot(const Slot&) = delete;
  Slot& operator=(const Slot&) = delete;
  ~Slot() { Release(); }

  void Acquire() {
    if (std::exchange(held_, true)) return;
    std::unique_lock lock(slots_.mutex);
    slots_.freed.wait(lock, [this] { return slots_.free > 0; });
    --slots_.free;
  }

  void Release() {
    if (!std::exchange(held_, false)) return;
    const std::lock_guard lock(slots_.mutex);
    ++slots_.free;
    slots_.freed.notify_one();
  }

 private:
  Slots& slots_;
  bool held_ = false;
};

StateSaver::StateSaver(std::unique_ptr<StateFolder> folder, Log log)
    : folder_(std::move(folder)), log_(std::move(log)) {}

StateSaver::~StateSaver() = default;

void StateSaver::AddSimulation(const std::string& id, std::shared_ptr<HostedSimulation> simulation,
                               StateNote note, bool restored) {
  auto entry = std::make_shared<Entry>();
  entry->id = id;
  entry->name = note.name;
  if (restored) {
    entry->saved_revision = 0;
    entry->saved_step = static_cast<int64_t>(simulation->first_step());
  }
  entry->simulation = std::move(simulation);
  entry->note = std::move(note);
  Add(std::move(entry));
}

void StateSaver::AddSnapshot(const std::string& id, std::shared_ptr<const Snapshot> snapshot,
                             bool restored) {
  auto entry = std::make_shared<Entry>();
  entry->kind = Kind::kSnapshot;
  entry->id = id;
  entry->name = snapshot->header.name();
  if (restored) entry->saved_step = static_cast<int64_t>(snapshot->state.step());
  entry->snapshot = std::move(snapshot);
  Add(std::move(entry));
}

void StateSaver::Add(std::shared_ptr<Entry> entry) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Entry>& place = entries_[{entry->kind, entry->id}];
  place = std::move(entry);
}

absl::Status StateSaver::Remove(Kind kind, const std::string& id) {
  std::unique_lock lock(mutex_);
  const auto node = entries_.extract({kind, id});
  lock.unlock();
  if (!node.empty()) {
    node.mapped()->removed = true;
    const std::lock_guard write_under_way(node.mapped()->files);
  }
  absl::Status status = Prefixed(folder_->Remove(kind, id), id, " is deleted, but ");
  if (!status.ok()) {
    log_({LogLevel::kError, "not_saved", kind == Kind::kSimulation ? id : "",
          std::string(status.message())});
  }
  return status;
}

StateSaver::Entries StateSaver::All() const {
  const std::lock_guard lock(mutex_);
  Entries all;
  all.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) all.push_back(entry);
  return all;
}

void StateSaver::Start(SaveSettings settings) {
  folder_->MarkRunning(true);
  last_round_ = WallClock::now();
  timer_.emplace(kSaveTimerPeriod,
                 [this, settings = std::move(settings)] { SaveWhatIsDue(settings); });
}

void StateSaver::SaveWhatIsDue(const SaveSettings& settings) {
  const bool requested = settings.requested();
  const bool due = settings.interval > 0 && SecondsSince(last_round_) >= settings.interval;
  if (due) last_round_ = WallClock::now();
  JoinFinishedJobs();
  if (!requested && !due && !std::exchange(requests_wait_, false)) return;
  for (const std::shared_ptr<Entry>& entry : All()) {
    entry->requested |= requested;
    if (stopping_) return;
    if (entry->jobs > 0) {
      // A request waits for the save that is under way, since that one may have begun before it.
      requests_wait_ |= entry->requested;
    } else if (std::exchange(entry->requested, false)) {
      Launch(entry, Occasion::kRequest);
    } else if (due && WallClock::now() >= entry->rests_until.load() && entry->HasChanged()) {
      Launch(entry, Occasion::kInterval);
    }
  }
}

void StateSaver::Launch(const std::shared_ptr<Entry>& entry, Occasion occasion) {
  ++entry->jobs;
  const absl::Status launched = Guarded([&] {
    // As arguments, the entry and the slot are let go when the job ends, and not with its future.
    const auto job = [this, occasion](std::shared_ptr<Entry> own, std::unique_ptr<Slot> slot) {
      Save(*own, occasion, *slot);
      slot.reset();
      --std::exchange(own, nullptr)->jobs;
    };
    jobs_.push_back(std::async(std::launch::async, job, entry, std::make_unique<Slot>(slots_)));
    JoinFinishedJobs();
    return absl::OkStatus();
  });
  if (launched.ok()) return;
  // The system has no thread to spare.
  Slot slot(slots_);
  Save(*entry, occasion, slot);
  --entry->jobs;
}

// A thread that has ended keeps its stack until it is joined.
void StateSaver::JoinFinishedJobs() {
  std::erase_if(jobs_, [](const std::future<void>& job) {
    return job.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
}

void StateSaver::Save(Entry& entry, Occasion occasion, Slot& slot) {
  if (entry.jobs > 1) slot.Release();
  const std::lock_guard lock(entry.saving);
  if (stopping_ && occasion != Occasion::kStop) return;
  slot.Acquire();
  const absl::Status status = Guarded([&] {
    if (entry.snapshot == nullptr) return SaveSimulation(entry, occasion, slot);
    if (entry.saved_step != kNeverSaved) return absl::OkStatus();
    return Write(entry, *entry.snapshot, entry.added);
  });
  const bool is_news = status != std::exchange(entry.outcome, status);
  const bool periodic = occasion == Occasion::kInterval;
  // At the stop, the last save reports on it.
  if (entry.removed || (occasion != Occasion::kStop && (stopping_ || status == ShuttingDown())))
    return;
  if (periodic && !is_news) return;
  if (status.ok()) {
    Report(entry, LogLevel::kInfo, "saved",
           absl::StrCat("is saved, at step ", entry.saved_step.load()));
  } else {
    Report(entry, LogLevel::kError, "not_saved",
           absl::StrCat("is not saved, and ", entry.WhatIsLeft(), ": ", status.message()));
  }
  entry.finished = occasion == Occasion::kStop;
}

absl::Status StateSaver::SaveSimulation(Entry& entry, Occasion occasion, Slot& slot) {
  HostedSimulation& simulation = *entry.simulation;
  StateNote& note = entry.note;
  // The note comes first, so that the next start can name even one that was never saved.
  if (occasion != Occasion::kStop || !entry.saved_revision) {
    note.Follow(simulation.board().Info());
    RODASOLO_RETURN_IF_ERROR(UpdateNote(entry, note));
  }
  if (occasion != Occasion::kStop && entry.saved_revision == simulation.revision()) {
    return absl::OkStatus();
  }

  if (simulation.solver_allowance() > 0) slot.Release();
  const WallClock::time_point start = WallClock::now();
  const Call waiting{.cancelled = [&] {
    if (WallClock::now() - start >= kCancelPoll) slot.Release();
    return false;
  }};
  RODASOLO_ASSIGN_OR_RETURN(Checkpoint checkpoint,
                            occasion == Occasion::kStop
                                ? simulation.TakeLastCheckpoint(waiting, entry.saved_revision)
                                : simulation.TakeCheckpoint(waiting));
  const StateFolder::Time taken = StateFolder::Time::clock::now();
  entry.rests_until = WallClock::now() + (WallClock::now() - start);
  slot.Acquire();

  if (checkpoint.snapshot) {
    checkpoint.snapshot->header.set_name(note.name);  // In case the note is ever damaged.
    RODASOLO_RETURN_IF_ERROR(Write(entry, *checkpoint.snapshot, taken));
    entry.saved_revision = checkpoint.revision;
  }
  note.Follow(checkpoint.info);
  if (occasion == Occasion::kStop) {
    note.epoch = checkpoint.info.epoch();
    note.stopped = true;
  }
  return UpdateNote(entry, note);
}

absl::Status StateSaver::UpdateNote(Entry& entry, const StateNote& note) {
  std::string text = ToText(note);
  const std::lock_guard lock(entry.files);
  if (entry.note_in_folder.empty()) {
    entry.note_in_folder =
        ReadFileBytes(folder_->NotePath(entry.id), ResourceLimits::Unlimited()).value_or("");
  }
  if (entry.removed || text == entry.note_in_folder) return absl::OkStatus();
  RODASOLO_RETURN_IF_ERROR(folder_->WriteNote(entry.id, note));
  entry.note_in_folder = std::move(text);
  return absl::OkStatus();
}

absl::Status StateSaver::Write(Entry& entry, const Snapshot& snapshot, StateFolder::Time taken) {
  const std::lock_guard lock(entry.files);
  if (entry.removed) return absl::OkStatus();
  RODASOLO_RETURN_IF_ERROR(folder_->WriteSnapshot(entry.kind, entry.id, snapshot, taken));
  entry.saved_step = static_cast<int64_t>(snapshot.state.step());
  return absl::OkStatus();
}

double StateSaver::TimeToStop() const {
  // The default settings are the least, so that a slow disk has that time even with no solver.
  v1::RemoteSoil defaults;
  FillDefaults(defaults);
  double longest = SolverAllowance(defaults);
  for (const std::shared_ptr<Entry>& entry : All()) {
    if (entry->simulation) longest = std::max(longest, entry->simulation->solver_allowance());
  }
  return longest + kTimeForDisk;
}

absl::Status StateSaver::SaveAtStop() {
  if (stopping_.exchange(true)) return absl::OkStatus();
  const bool started = timer_.has_value();
  timer_.reset();
  const Entries all = All();
  {
    bool named = false;
    const Repeater reminder(kNameSlowSavesAfter, [&] {
      if (std::exchange(named, true)) return;
      for (const std::shared_ptr<Entry>& entry : all) {
        if (!entry->finished) Report(*entry, LogLevel::kWarning, "stopping", "is not saved yet");
      }
    });
    for (const std::shared_ptr<Entry>& entry : all) Launch(entry, Occasion::kStop);
    jobs_.clear();  // It waits for each.
  }
  if (started) folder_->MarkRunning(false);
  {
    const std::lock_guard lock(mutex_);
    entries_.clear();
  }
  const auto failed = std::ranges::count_if(
      all, [](const auto& entry) { return !entry->removed && !entry->outcome.ok(); });
  if (failed == 0) return absl::OkStatus();
  return absl::DataLossError(
      absl::StrCat(failed, " of ", all.size(), " simulations and snapshots could not be saved"));
}

void StateSaver::ReportUnfinished(const std::string& why) const {
  for (const std::shared_ptr<Entry>& entry : All()) {
    if (entry->finished || (entry->snapshot && entry->saved_step != kNeverSaved)) continue;
    Report(*entry, LogLevel::kError, "not_saved",
           absl::StrCat("is not saved, and ", entry->WhatIsLeft(), ": ", why));
  }
}

void StateSaver::Report(const Entry& entry, LogLevel level, const char* event,
                        const std::string& text) const {
  log_({level, event, entry.kind == Kind::kSimulation ? entry.id : "",
        absl::StrCat(entry.id, " ", text, NameInLog(entry.name))});
}

}  // namespace rodasolo
