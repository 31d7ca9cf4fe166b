#include "service/saving/startup.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/text/text.h"
#include "io/wire/rules.h"
#include "service/call/periodic_task.h"
#include "service/saving/scenario_origin.h"
#include "service/saving/state_saver.h"

namespace rodasolo {
namespace {

constexpr double kMaxSolverWait = 10;  // Seconds for which absent solvers may delay readiness.
constexpr std::chrono::milliseconds kRetryInterval{500};

std::string NameOfScenario(const std::string& file) {
  std::string name = std::filesystem::path(file).stem();
  EscapeNonUtf8(name);
  return name;
}

bool AwaitsSolver(const Snapshot& snapshot) { return snapshot.soil.soil().has_remote(); }

absl::Status AwaitingSolver(const std::string& id, absl::string_view why) {
  return absl::UnavailableError(
      absl::StrCat("simulation ", id, " is saved, and is not restored yet: ", why));
}

// Reads every file that the simulation would, but on rigid ground, so that it needs no solver.
absl::StatusOr<ScenarioFiles> FilesOfScenario(const std::string& file, const SoilFactory& soils,
                                              const std::stop_token& stop) {
  const SoilFactory rigid =
      [&](const v1::Soil& soil,
          const ResourceLimits& limits) -> absl::StatusOr<std::unique_ptr<Soil>> {
    RODASOLO_RETURN_IF_ERROR(soils(soil, limits).status());
    v1::Soil substitute;
    substitute.mutable_rigid();
    FillDefaults(substitute);
    return soils(substitute, limits);
  };
  return TraceScenario(file, stop, [&](LoadedScenario scenario, const ResourceLimits& limits) {
    return Simulation::Create(std::move(scenario), rigid, "", limits).status();
  });
}

}  // namespace

absl::Status Startup::Run(const StartupSettings& settings) {
  std::set<std::string> names;
  for (const std::string& file : settings.scenarios) {
    if (names.insert(NameOfScenario(file)).second) continue;
    return Invalid("two of --scenario are named \"", NameOfScenario(file), "\"; rename one's file");
  }
  if (settings.speed) {
    pacing_.emplace().set_speed(*settings.speed);
    RODASOLO_RETURN_IF_ERROR(Prefixed(CheckRules(*pacing_), "--"));
    FillDefaults(*pacing_);
  }

  std::set<std::string> restored;  // Files of --scenario.
  if (services_.saver != nullptr) {
    std::vector<SavedSimulation> saved =
        loader_.emplace(services_.saver->folder(), services_.log).ListSimulations();
    // Every scenario is checked first, so that an error leaves the folder unchanged.
    std::map<const SavedSimulation*, std::string> files;
    for (const std::string& file : settings.scenarios) {
      const absl::StatusOr<SavedSimulation*> match = Match(file, settings, saved);
      if (settings.stop.stop_requested()) return absl::OkStatus();
      RODASOLO_RETURN_IF_ERROR(match.status());
      if (*match != nullptr) files[*match] = file;
    }
    loader_->ReportLastRun();
    earlier_run_ = NewSnapshotUser();
    for (const SavedSimulation& each : saved) {
      if (settings.stop.stop_requested()) break;
      if (Restore(each, settings.stop) && files.contains(&each)) restored.insert(files[&each]);
    }
    RestoreSnapshots(settings.stop);
    loader_.reset();
    earlier_run_.reset();
  }
  for (const std::string& file : settings.scenarios) {
    if (settings.stop.stop_requested() || restored.contains(file)) continue;
    const absl::Status status = StartScenario(file, settings);
    if (!settings.stop.stop_requested()) RODASOLO_RETURN_IF_ERROR(status);
  }
  const WallClock::time_point start = WallClock::now();
  for (const std::future<void>& tried : first_tries_) {
    while (!settings.stop.stop_requested() && SecondsSince(start) < kMaxSolverWait &&
           tried.wait_for(kCancelPoll) == std::future_status::timeout) {
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<SavedSimulation*> Startup::Match(const std::string& file,
                                                const StartupSettings& settings,
                                                std::vector<SavedSimulation>& saved) {
  constexpr StateFolder::Kind kKind = StateFolder::Kind::kSimulation;
  const std::string name = NameOfScenario(file);
  // Skip a client's simulation of the same name, and a damaged one, which is created again.
  const auto found = std::ranges::find_if(saved, [&](const SavedSimulation& each) {
    return each.note.name == name &&
           (each.note.origin || each.from_release_0_1 || !each.note_error.ok()) &&
           loader_->Load(kKind, each.id).ok();
  });
  if (found == saved.end()) return nullptr;

  const auto advice = [&] {
    return ". To go on with its saved simulation " + found->id + ", leave out this --scenario";
  };
  RODASOLO_ASSIGN_OR_RETURN(
      const ScenarioFiles now,
      WithAdvice(FilesOfScenario(file, services_.soils, settings.stop), advice));
  const std::string to_start_afresh =
      absl::StrCat("To start the scenario afresh, delete ",
                   services_.saver->folder().SnapshotPath(kKind, found->id).string(),
                   ", or give the scenario's file another name to keep both");
  const auto warn = [&](const std::string& text) {
    services_.log({LogLevel::kWarning, "scenario", found->id, text});
  };
  StateNote& note = found->note;
  if (!note.origin) {
    warn(absl::StrCat(found->id, " goes on in place of --scenario ", file,
                      ", but its note does not say what that scenario was, so only later edits "
                      "will be noticed. ",
                      to_start_afresh));
    note.origin = {.files = now, .speed = settings.speed};
    if (!found->note_error.ok()) note.pacing = pacing_;
  } else if (const auto changed = ChangedFiles(note.origin->files, now); !changed.empty()) {
    return absl::FailedPreconditionError(absl::StrCat(
        "--scenario ", file, " has changed (in ", absl::StrJoin(changed, ", "),
        ") since --state-dir saved its simulation ", found->id,
        ". To go on with the saved simulation, undo the edit or leave out this --scenario. ",
        to_start_afresh));
  } else if (note.origin->speed != settings.speed) {
    warn(absl::StrCat(found->id, " takes its pacing from --speed, which has changed"));
    note.origin->speed = settings.speed;
    note.pacing = pacing_;
  }
  return &*found;
}

bool Startup::Restore(SavedSimulation saved, const std::stop_token& stop) {
  saved.snapshot_user = earlier_run_;
  absl::StatusOr<Snapshot> snapshot = loader_->LoadSimulation(saved);
  absl::Status status = snapshot.status();
  if (status.ok() && AwaitsSolver(*snapshot)) {
    directory_.Expect(saved.id, AwaitingSolver(saved.id, "its solver is awaited"));
    std::promise<void> tried;
    first_tries_.push_back(tried.get_future());
    waiting_.emplace_back([this, saved, loaded = *std::move(snapshot),
                           tried = std::move(tried)](const std::stop_token& stop) mutable {
      ResumeWhenSolverComes(saved, loaded, tried, stop);
    });
  } else if (status.ok()) {
    status = Resume(saved, *snapshot, stop);
  }
  if (!status.ok()) LogNotRestored(saved.id, status);
  return status.ok();
}

void Startup::RestoreSnapshots(const std::stop_token& stop) {
  for (const std::string& id : services_.saver->folder().Ids(StateFolder::Kind::kSnapshot)) {
    if (stop.stop_requested()) return;
    const absl::Status status = CatchExceptions([&]() -> absl::Status {
      RODASOLO_ASSIGN_OR_RETURN(Quota::Permit permit, services_.limits.AdmitSnapshot());
      RODASOLO_ASSIGN_OR_RETURN(Snapshot snapshot, loader_->Load(StateFolder::Kind::kSnapshot, id));
      const std::string text = absl::StrCat(id, " is restored, at step ", snapshot.state.step(),
                                            NameInLog(snapshot.header.name()));
      RODASOLO_RETURN_IF_ERROR(directory_.snapshots().Put(
          id, std::move(snapshot), std::move(permit), earlier_run_, /*restored=*/true));
      services_.log({LogLevel::kInfo, "restored", "", text});
      return absl::OkStatus();
    });
    if (!status.ok()) LogNotRestored(id, status);
  }
}

absl::Status Startup::Resume(const SavedSimulation& saved, const Snapshot& snapshot,
                             const std::stop_token& stop) {
  return CatchExceptions([&]() -> absl::Status {
    const std::string& id = saved.id;
    NewSimulation incoming{.id = id,
                           .note = saved.note,
                           .restored = true,
                           .expected = AwaitsSolver(snapshot),
                           .snapshot_user = saved.snapshot_user};
    RODASOLO_ASSIGN_OR_RETURN(incoming.permit, services_.limits.AdmitSimulation());
    RODASOLO_ASSIGN_OR_RETURN(
        incoming.simulation,
        Simulation::Resume(snapshot, services_.soils, id, ResourceLimits::Unlimited(stop)));
    incoming.note.stopped = false;
    incoming.note.epoch = incoming.simulation->epoch() + StateNote::kReservedEpochs;
    // A full disk must not prevent the restore.
    const StateFolder& folder = services_.saver->folder();
    if (const absl::Status noted = folder.WriteNote(id, incoming.note); !noted.ok()) {
      services_.log(
          {LogLevel::kWarning, "not_saved", id,
           absl::StrCat("after a kill, ", id, " may repeat this run's epochs: ", noted.message())});
    }
    const absl::Status added = directory_.Add(std::move(incoming)).status();
    // It was deleted meanwhile, so remove the note that was just written.
    if (absl::IsNotFound(added)) {
      services_.saver->Remove(StateFolder::Kind::kSimulation, id).IgnoreError();
    }
    // The server is stopping, and no client has seen this run's epochs, so put the old note back.
    if (absl::IsUnavailable(added)) folder.WriteNote(id, saved.note).IgnoreError();
    RODASOLO_RETURN_IF_ERROR(added);
    services_.log({saved.note.stopped ? LogLevel::kInfo : LogLevel::kWarning, "restored", id,
                   absl::StrCat(id, " is restored ", saved.history, NameInLog(saved.note.name))});
    return absl::OkStatus();
  });
}

void Startup::ResumeWhenSolverComes(const SavedSimulation& saved, const Snapshot& snapshot,
                                    std::promise<void>& tried, const std::stop_token& stop) {
  absl::Status status = Resume(saved, snapshot, stop);
  if (!status.ok() && !stop.stop_requested()) LogNotRestored(saved.id, status);
  tried.set_value();
  while (!status.ok() &&
         directory_.StillExpect(saved.id, AwaitingSolver(saved.id, status.message())) &&
         SleepFor(kRetryInterval, stop)) {
    status = Resume(saved, snapshot, stop);
  }
}

absl::Status Startup::StartScenario(const std::string& file, const StartupSettings& settings) {
  NewSimulation incoming{.id = RandomId("sim-"),
                         .note = {.name = NameOfScenario(file), .pacing = pacing_}};
  RODASOLO_ASSIGN_OR_RETURN(incoming.permit, services_.limits.AdmitSimulation());
  const auto create = [&](LoadedScenario scenario, const ResourceLimits& limits) -> absl::Status {
    RODASOLO_ASSIGN_OR_RETURN(
        incoming.simulation,
        Simulation::Create(std::move(scenario), services_.soils, incoming.id, limits));
    return absl::OkStatus();
  };
  incoming.note.origin = {.speed = settings.speed};
  if (services_.saver != nullptr) {
    RODASOLO_ASSIGN_OR_RETURN(incoming.note.origin->files,
                              TraceScenario(file, settings.stop, create));
  } else {
    const ResourceLimits limits = ResourceLimits::Unlimited(settings.stop);
    RODASOLO_ASSIGN_OR_RETURN(LoadedScenario scenario, LoadScenarioFile(file, limits));
    RODASOLO_RETURN_IF_ERROR(create(std::move(scenario), limits));
  }
  for (const std::string& warning : incoming.simulation->warnings()) {
    services_.log({LogLevel::kWarning, "scenario", incoming.id, absl::StrCat(file, ": ", warning)});
  }
  return directory_.Add(std::move(incoming)).status();
}

void Startup::LogNotRestored(const std::string& id, const absl::Status& why) const {
  services_.log({LogLevel::kError, "not_restored", id,
                 absl::StrCat(id, " is not restored, and its files stay: ", why.message())});
}

}  // namespace rodasolo
