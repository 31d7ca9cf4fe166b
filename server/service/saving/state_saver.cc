#include "service/saving/state_saver.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "io/text/text.h"
#include "io/wire/rules.h"

namespace rodasolo {
namespace {

constexpr std::chrono::milliseconds kSaveTimerPeriod{50};
constexpr double kTimeForDisk = 30;  // Seconds allowed at the stop, beyond the solvers' time.
// A supervisor may kill the server before its own deadline, so log what is unsaved early.
constexpr std::chrono::seconds kLogSlowSavesAfter{3};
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
  // A solver's save pauses its simulation, which then runs at least as long before the next save.
  std::atomic<WallClock::time_point> next_save_after;
  std::atomic<int> jobs = 0;
  std::atomic<bool> finished = false;  // Its final save has ended, and is logged.
  bool requested = false;              // The timer's thread has yet to start a requested save.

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
    now.Follow(simulation->publisher().Info());
    return ToText(now) != note_in_folder;
  }

  std::string DescribeLastSave() const {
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
  Add(entry);
}

void StateSaver::AddSnapshot(const std::string& id, std::shared_ptr<const Snapshot> snapshot,
                             bool restored) {
  auto entry = std::make_shared<Entry>();
  entry->kind = Kind::kSnapshot;
  entry->id = id;
  entry->name = snapshot->header.name();
  if (restored) entry->saved_step = static_cast<int64_t>(snapshot->state.step());
  entry->snapshot = std::move(snapshot);
  Add(entry);
}

void StateSaver::Add(const std::shared_ptr<Entry>& entry) {
  const std::lock_guard lock(mutex_);
  entries_[{entry->kind, entry->id}] = entry;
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
      // A request waits for the save in progress, since that one may have begun before the request.
      requests_wait_ |= entry->requested;
    } else if (std::exchange(entry->requested, false)) {
      Launch(entry, Trigger::kRequest);
    } else if (due && WallClock::now() >= entry->next_save_after.load() && entry->HasChanged()) {
      Launch(entry, Trigger::kInterval);
    }
  }
}

void StateSaver::Launch(const std::shared_ptr<Entry>& entry, Trigger trigger) {
  ++entry->jobs;
  const absl::Status launched = CatchExceptions([&] {
    // Passed as arguments, the entry and the slot are released with the job, and not its future.
    const auto job = [this, trigger](std::shared_ptr<Entry> own, std::unique_ptr<Slot> slot) {
      Save(*own, trigger, *slot);
      slot.reset();
      --std::exchange(own, nullptr)->jobs;
    };
    jobs_.push_back(std::async(std::launch::async, job, entry, std::make_unique<Slot>(slots_)));
    JoinFinishedJobs();
    return absl::OkStatus();
  });
  if (launched.ok()) return;
  // No thread could be started, so save on this one.
  Slot slot(slots_);
  Save(*entry, trigger, slot);
  --entry->jobs;
}

// A thread that has ended keeps its stack until it is joined.
void StateSaver::JoinFinishedJobs() {
  std::erase_if(jobs_, [](const std::future<void>& job) {
    return job.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
}

void StateSaver::Save(Entry& entry, Trigger trigger, Slot& slot) {
  if (entry.jobs > 1) slot.Release();
  const std::lock_guard lock(entry.saving);
  if (stopping_ && trigger != Trigger::kStop) return;
  slot.Acquire();
  const absl::Status status = CatchExceptions([&] {
    if (entry.snapshot == nullptr) return SaveSimulation(entry, trigger, slot);
    if (entry.saved_step != kNeverSaved) return absl::OkStatus();
    return Write(entry, *entry.snapshot, entry.added);
  });
  const bool changed = status != std::exchange(entry.outcome, status);
  const bool periodic = trigger == Trigger::kInterval;
  // During shutdown, only the final save is reported.
  if (entry.removed || (trigger != Trigger::kStop && (stopping_ || status == ShuttingDown())))
    return;
  if (periodic && !changed) return;
  if (status.ok()) {
    Report(entry, LogLevel::kInfo, "saved",
           absl::StrCat("is saved, at step ", entry.saved_step.load()));
  } else {
    Report(entry, LogLevel::kError, "not_saved",
           absl::StrCat("is not saved, and ", entry.DescribeLastSave(), ": ", status.message()));
  }
  entry.finished = trigger == Trigger::kStop;
}

absl::Status StateSaver::SaveSimulation(Entry& entry, Trigger trigger, Slot& slot) {
  HostedSimulation& simulation = *entry.simulation;
  StateNote& note = entry.note;
  // The note comes first, so that the next start can name even one that was never saved.
  if (trigger != Trigger::kStop || !entry.saved_revision) {
    note.Follow(simulation.publisher().Info());
    RODASOLO_RETURN_IF_ERROR(UpdateNote(entry, note));
  }
  if (trigger != Trigger::kStop && entry.saved_revision == simulation.revision()) {
    return absl::OkStatus();
  }

  if (simulation.solver_allowance() > 0) slot.Release();
  const WallClock::time_point start = WallClock::now();
  const Call waiting{.cancelled = [&] {
    if (WallClock::now() - start >= kCancelPoll) slot.Release();
    return false;
  }};
  RODASOLO_ASSIGN_OR_RETURN(Checkpoint checkpoint,
                            trigger == Trigger::kStop
                                ? simulation.checkpointer().TakeLast(waiting, entry.saved_revision)
                                : simulation.checkpointer().Take(waiting));
  const StateFolder::Time taken = StateFolder::Time::clock::now();
  entry.next_save_after = WallClock::now() + (WallClock::now() - start);
  slot.Acquire();

  if (checkpoint.snapshot) {
    checkpoint.snapshot->header.set_name(note.name);  // In case the note is ever damaged.
    RODASOLO_RETURN_IF_ERROR(Write(entry, *checkpoint.snapshot, taken));
    entry.saved_revision = checkpoint.revision;
  }
  note.Follow(checkpoint.info);
  if (trigger == Trigger::kStop) {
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
  // The default timeouts are the minimum, so that a slow disk gets that time even with no solver.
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
    const PeriodicTask reminder(kLogSlowSavesAfter, [&] {
      if (std::exchange(named, true)) return;
      for (const std::shared_ptr<Entry>& entry : all) {
        if (!entry->finished) Report(*entry, LogLevel::kWarning, "stopping", "is not saved yet");
      }
    });
    for (const std::shared_ptr<Entry>& entry : all) Launch(entry, Trigger::kStop);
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
           absl::StrCat("is not saved, and ", entry->DescribeLastSave(), ": ", why));
  }
}

void StateSaver::Report(const Entry& entry, LogLevel level, const char* event,
                        const std::string& text) const {
  log_({level, event, entry.kind == Kind::kSimulation ? entry.id : "",
        absl::StrCat(entry.id, " ", text, NameInLog(entry.name))});
}

}  // namespace rodasolo
