#include "service/saving/state_loader.h"

#include <algorithm>
#include <chrono>

#include "absl/time/time.h"
#include "base/error.h"
#include "io/snapshot/terrain_parts.h"
#include "service/call/call.h"

namespace rodasolo {
namespace {

constexpr size_t kMaxSharedTerrains = 16;

std::string TimeOfFile(const std::filesystem::path& file) {
  std::error_code error;
  const auto time = std::chrono::file_clock::to_sys(std::filesystem::last_write_time(file, error));
  if (error) return "an unknown time";
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch();
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(seconds.count()),
                          absl::UTCTimeZone());
}

}  // namespace

std::vector<SavedSimulation> StateLoader::ListSimulations() const {
  std::vector<SavedSimulation> all;
  for (const std::string& id : folder_.Ids(StateFolder::Kind::kSimulation)) {
    SavedSimulation& saved = all.emplace_back(SavedSimulation{.id = id});
    const absl::StatusOr<StateNote> note = folder_.ReadNote(id);
    saved.note_error = note.status();
    if (note.ok()) saved.note = *note;
    saved.from_release_0_1 = note.ok() && note->created == 0;
    // Without a note, only the snapshot can tell which --scenario this may be.
    if (!note.ok()) {
      const auto snapshot = LoadSnapshotFile(
          folder_.SnapshotPath(StateFolder::Kind::kSimulation, id), ResourceLimits::Unlimited());
      if (snapshot.ok()) saved.note.name = snapshot->header.name();
    }
    if (saved.note.created == 0) saved.note.created = std::ssize(all);
  }
  std::ranges::sort(all, {}, [](const SavedSimulation& each) { return each.note.created; });
  return all;
}

void StateLoader::ReportLastRun() const {
  if (folder_.IsMarkedRunning()) {
    log_({LogLevel::kWarning, "unclean_stop", "",
          "the last run did not stop cleanly, so whatever it did after its last save is lost"});
  }
  for (const std::string& id : folder_.UnsavedIds()) {
    log_({LogLevel::kError, "not_restored", id,
          absl::StrCat(id, " is not restored, since it has no save",
                       NameInLog(folder_.ReadNote(id).value_or(StateNote()).name))});
    folder_.Remove(StateFolder::Kind::kSimulation, id).IgnoreError();
  }
}

absl::StatusOr<Snapshot> StateLoader::Load(StateFolder::Kind kind, const std::string& id) {
  absl::StatusOr<Snapshot> snapshot = CatchExceptions([&] {
    return LoadSnapshotFile(folder_.SnapshotPath(kind, id), ResourceLimits::Unlimited());
  });
  if (!snapshot.ok()) return snapshot;
  const auto same = std::ranges::find_if(
      terrains_, [&](const auto& terrain) { return SameTerrain(*terrain, *snapshot->terrain); });
  if (same != terrains_.end()) {
    snapshot->terrain = *same;
    terrains_.erase(same);
  }
  terrains_.push_front(snapshot->terrain);
  if (terrains_.size() > kMaxSharedTerrains) terrains_.pop_back();
  return snapshot;
}

absl::StatusOr<Snapshot> StateLoader::LoadSimulation(SavedSimulation& saved) {
  constexpr StateFolder::Kind kKind = StateFolder::Kind::kSimulation;
  RODASOLO_ASSIGN_OR_RETURN(Snapshot snapshot, Load(kKind, saved.id));
  StateNote& note = saved.note;
  if (!saved.note_error.ok()) ReplaceNote(saved, snapshot);
  if (saved.from_release_0_1) note.stopped = note.epoch <= snapshot.state.epoch();
  snapshot.state.set_epoch(std::max(snapshot.state.epoch(), note.epoch));
  saved.history = absl::StrCat(
      "at step ", snapshot.state.step(), ", as saved at ",
      TimeOfFile(folder_.SnapshotPath(kKind, saved.id)),
      note.stopped ? "; its last run stopped cleanly, and nothing is lost"
                   : "; its last run did not stop cleanly, and any later steps are lost");
  return snapshot;
}

void StateLoader::ReplaceNote(SavedSimulation& saved, const Snapshot& snapshot) const {
  // Each run that was killed since this snapshot may have used up its reserve of epochs.
  constexpr uint64_t kMaxKilledRuns = 1000;
  saved.note.epoch = snapshot.state.epoch() + kMaxKilledRuns * StateNote::kReservedEpochs;
  const std::string file = folder_.NotePath(saved.id);
  std::error_code absent;
  std::filesystem::copy_file(file, file + ".damaged",
                             std::filesystem::copy_options::overwrite_existing, absent);
  log_({LogLevel::kError, "damaged", saved.id,
        absl::StrCat(file, " cannot be read (", saved.note_error.message(), "), so ", saved.id,
                     " has lost its pacing",
                     absent ? "" : absl::StrCat("; the note is kept as ", file, ".damaged"))});
}

}  // namespace rodasolo
