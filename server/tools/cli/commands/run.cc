#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <memory>
#include <optional>
#include <variant>

#include "absl/time/time.h"
#include "base/disk.h"
#include "base/error.h"
#include "io/snapshot/snapshot.h"
#include "io/wire/rules.h"
#include "net/grpc/signals.h"
#include "sim/simulation.h"
#include "tools/cli/command.h"
#include "tools/cli/console/progress.h"
#include "tools/cli/outputs.h"
#include "tools/cli/run/checkpoint.h"
#include "tools/cli/run/continuation.h"
#include "tools/cli/run/recording.h"
#include "tools/cli/run/report.h"
#include "tools/cli/soils.h"
#include "tools/cli/user_limits.h"

namespace rodasolo::cli {
namespace {

struct RunOptions {
  std::string scenario;
  std::string csv;
  std::string listen;
  std::optional<double> duration;
  std::string solver;
  std::string save;
  std::optional<double> save_every;  // s of wall time.
  std::string record;
  bool force = false;
};

constexpr double kDefaultSaveInterval = 60;  // s of wall time.

using RunInput = std::variant<LoadedScenario, Snapshot>;

uint64_t LastStep(const v1::Scenario& scenario) {
  return static_cast<uint64_t>(std::round(scenario.duration() * scenario.rate()));
}

absl::Status CheckRunOptions(const RunOptions& options, bool resumes) {
  if (options.duration) {
    v1::Scenario scenario;
    scenario.set_duration(*options.duration);
    RODASOLO_RETURN_IF_ERROR(Prefixed(CheckRules(scenario), "--"));
  }
  if (options.save_every && options.save.empty()) return Invalid("--save-every needs --save FILE");
  if (!(options.save_every.value_or(1) > 0)) {
    return Invalid("--save-every is ", *options.save_every, "; it must be above 0 (seconds)");
  }
  if (options.save == "-" || options.record == "-")
    return Invalid("only --csv can write to stdout");
  if (!resumes && !options.solver.empty()) {
    return Invalid("--solver is for a snapshot; a scenario names its own, under soil.remote");
  }
  return absl::OkStatus();
}

absl::StatusOr<RunInput> LoadRunInput(const RunOptions& options) {
  const bool resumes = IsSavedFile(options.scenario);
  RODASOLO_RETURN_IF_ERROR(CheckRunOptions(options, resumes));
  if (!resumes) {
    RODASOLO_ASSIGN_OR_RETURN(LoadedScenario loaded,
                              LoadScenarioFile(options.scenario, UserLimits()));
    if (options.duration) loaded.scenario.set_duration(*options.duration);
    return RunInput(std::move(loaded));
  }
  // A checkpoint may replace the snapshot that the run resumed from.
  if (!IsSameFile(options.scenario, options.save)) NoteFileRead(options.scenario);
  RODASOLO_RETURN_IF_ERROR(CheckNoOutputIsAnInput());
  RODASOLO_ASSIGN_OR_RETURN(Snapshot snapshot,
                            LoadSnapshotFile(options.scenario, ResourceLimits::Unlimited()));
  const auto scenario = std::make_shared<v1::Scenario>(*snapshot.scenario);
  if (options.duration) scenario->set_duration(*options.duration);
  snapshot.scenario = scenario;
  if (LastStep(*scenario) <= snapshot.state.step()) {
    const std::string late = absl::StrCat(
        options.scenario, " is at ", static_cast<double>(snapshot.state.step()) / scenario->rate(),
        " s already; to go on, give a later end with --duration");
    if (options.duration && LastStep(*scenario) < snapshot.state.step()) return Invalid(late);
    PrintWarnings({late});
  }
  return RunInput(std::move(snapshot));
}

absl::StatusOr<std::unique_ptr<Simulation>> StartRun(RunInput input, const RunOptions& options,
                                                     const SoilFactory& soils) {
  if (auto* scenario = std::get_if<LoadedScenario>(&input)) {
    return Simulation::Create(std::move(*scenario), soils, RandomId("run-"),
                              ResourceLimits::Unlimited());
  }
  v1::RemoteSoil solver;
  const bool has_port = options.solver.find(':') != std::string::npos;
  has_port ? solver.set_address(options.solver) : solver.set_name(options.solver);
  SendTokenTo(options.solver);
  absl::StatusOr<std::unique_ptr<Simulation>> resumed = Simulation::Resume(
      std::get<Snapshot>(input), soils, RandomId("run-"), ResourceLimits::Unlimited(),
      options.solver.empty() ? nullptr : &solver, ResumeEpoch::kSame);
  RODASOLO_RETURN_IF_ERROR(Prefixed(resumed.status(), options.scenario, ": "));
  return resumed;
}

struct KeptFiles {
  Continuation csv;
  Continuation recording;
};

absl::StatusOr<KeptFiles> FindKeptFiles(const RunOptions& options, Simulation& simulation) {
  const uint64_t last = LastStep(simulation.scenario());
  using Result = absl::StatusOr<Continuation>;
  const auto check = [&](const std::string& path, const Result& found) -> Result {
    if (options.force) return found.value_or(Continuation{});
    if (!found.ok()) {
      return Invalid(
          path, " ", found.status().message(),
          ", so it cannot be continued; choose another file, or add --force to replace it");
    }
    if (found->last_step <= last) return found;
    return Invalid(path, " goes on to step ", found->last_step, ", and this run ends at step ",
                   last, "; choose another file, or add --force to cut it there");
  };
  KeptFiles kept;
  RODASOLO_ASSIGN_OR_RETURN(kept.csv,
                            check(options.csv, FindCsvContinuation(options.csv, simulation)));
  RODASOLO_ASSIGN_OR_RETURN(
      kept.recording, check(options.record, FindRecordingContinuation(options.record, simulation)));
  return kept;
}

void PrintResumePoint(const std::string& snapshot, const Simulation& simulation,
                      const KeptFiles& kept) {
  std::string line =
      absl::StrCat("going on from step ", simulation.step(), " (", simulation.time(), " s)");
  if (struct stat file = {}; stat(snapshot.c_str(), &file) == 0) {
    line += absl::FormatTime(", saved at %Y-%m-%d %H:%M:%S UTC", absl::FromTimeT(file.st_mtime),
                             absl::UTCTimeZone());
  }
  if (const uint64_t reached = std::max(kept.csv.last_step, kept.recording.last_step);
      reached > simulation.step()) {
    absl::StrAppend(&line, "; the last run had reached step ", reached);
  }
  std::fprintf(stderr, "%s\n", line.c_str());
}

// A failed save does not end the run, since a later one may succeed.
absl::Status SaveCheckpoint(RunReport& report, RunRecording& recording, RunCheckpoint& checkpoint) {
  // Neither file may be behind the checkpoint, or it could not be continued.
  RODASOLO_RETURN_IF_ERROR(report.Sync());
  RODASOLO_RETURN_IF_ERROR(recording.Sync());
  if (const absl::Status saved = checkpoint.Save(); !saved.ok()) {
    PrintWarnings({absl::StrCat("the checkpoint was not updated:  ", saved.message())});
  }
  return absl::OkStatus();
}

absl::Status RunToTheEnd(Simulation& simulation, RunReport& report, RunRecording& recording,
                         RunCheckpoint& checkpoint, const StopSignals& signals,
                         const HangUpSignal& hang_up) {
  const uint64_t last = LastStep(simulation.scenario());
  ProgressBar bar;
  while (simulation.step() < last && signals.signal() == 0) {
    const bool hung_up = HangUpSignal::Take();
    if (hung_up && !hang_up.was_ignored()) break;  // Under nohup it only saves.
    if (hung_up || checkpoint.IsDue())
      RODASOLO_RETURN_IF_ERROR(SaveCheckpoint(report, recording, checkpoint));
    RODASOLO_RETURN_IF_ERROR(simulation.Step());
    RODASOLO_RETURN_IF_ERROR(report.OnStep(simulation.step()));
    RODASOLO_RETURN_IF_ERROR(recording.status());
    bar.Show(static_cast<double>(simulation.step()) / static_cast<double>(last));
  }
  return absl::OkStatus();
}

absl::StatusOr<int> RunScenario(const RunOptions& options) {
  RODASOLO_ASSIGN_OR_RETURN(RunInput input, LoadRunInput(options));
  const bool resumes = std::holds_alternative<Snapshot>(input);
  const StopSignals signals;
  // A solver whose state is to be saved must finish its step first.
  std::atomic<bool> saves = false;
  std::stop_source cancel;
  const std::stop_callback on_signal(signals.token(), [&] {
    if (!saves) cancel.request_stop();
  });
  RODASOLO_ASSIGN_OR_RETURN(
      const SoilFactory soils,
      SoilsListeningOn(options.listen, cancel.get_token(), options.csv == "-" ? stderr : stdout));
  absl::StatusOr<std::unique_ptr<Simulation>> started = StartRun(std::move(input), options, soils);
  saves = !options.save.empty();
  if (signals.signal() != 0) {
    return Interrupted(signals.signal(), started.ok() ? (*started)->step() : 0);
  }
  RODASOLO_RETURN_IF_ERROR(started.status());
  Simulation& simulation = **started;
  PrintWarnings(simulation.warnings());

  // Nothing is written until every check has passed, so a mistake destroys no earlier output.
  RODASOLO_RETURN_IF_ERROR(CheckNoOutputIsAnInput());
  RunCheckpoint checkpoint(simulation, options.save,
                           options.save_every.value_or(kDefaultSaveInterval));
  RODASOLO_RETURN_IF_ERROR(
      checkpoint.Prepare(options.force || IsSameFile(options.scenario, options.save)));
  KeptFiles kept;
  if (resumes) {
    RODASOLO_ASSIGN_OR_RETURN(kept, FindKeptFiles(options, simulation));
  }
  RODASOLO_ASSIGN_OR_RETURN(const OutputLock csv_lock, OutputLock::Take(options.csv));
  RODASOLO_ASSIGN_OR_RETURN(const OutputLock recording_lock, OutputLock::Take(options.record));
  if (resumes) PrintResumePoint(options.scenario, simulation, kept);

  const HangUpSignal hang_up;
  RunRecording recording(simulation);
  RODASOLO_RETURN_IF_ERROR(recording.Begin(options.record, kept.recording.kept_bytes));
  RunReport report([&](auto* state) { simulation.ReadState(state); }, simulation.scenario());
  RODASOLO_RETURN_IF_ERROR(report.Begin(options.csv, kept.csv.kept_bytes));

  absl::Status status = RunToTheEnd(simulation, report, recording, checkpoint, signals, hang_up);
  if (signals.signal() != 0 && absl::IsCancelled(status)) status = absl::OkStatus();
  // After a failure, keep the last checkpoint instead of saving the failed state. The exception is
  // a solver that was stopped by the same signal as this run.
  const bool ran = status.ok() ||
                   (signals.signal() != 0 && absl::IsUnavailable(status) &&
                    recording.status().ok() && simulation.soil_latency() == SoilLatency::kBlocking);
  if (saves) status.Update(report.Sync());
  status.Update(report.End());
  status.Update(recording.End());
  if (ran) status.Update(checkpoint.Save());
  RODASOLO_RETURN_IF_ERROR(status);

  report.Print(simulation.SoilName(), checkpoint.Summary());
  if (signals.signal() != 0) return Interrupted(signals.signal(), simulation.step());
  if (simulation.step() >= LastStep(simulation.scenario())) return 0;
  return Interrupted(SIGHUP, simulation.step());
}

}  // namespace

Command RunCommand() {
  const auto options = std::make_shared<RunOptions>();
  return {
      .name = "run",
      .summary = "Run a scenario to its end, or resume a snapshot, in this process",
      .details =
          R"(It prints a summary at the end. After a failure or a signal, the CSV keeps its rows so far.
A resumed run appends to the CSV and the recording of the run that saved the snapshot.

Examples:
  rodasolo run cart.yaml
  rodasolo run cart.yaml --csv cart.csv --record cart.rec
  rodasolo run cart.yaml --save cart.snap
  rodasolo run cart.snap --save cart.snap --duration 20

A whole scenario can be this short:
  soil: {bekker: {preset: dry_sand}}
  rovers: [{preset: cart, commands: [{wheel_speed: 4}]}])",
      .options =
          {{"SCENARIO", "A YAML or JSON file, or a snapshot", &options->scenario, "", true},
           {"--listen", "Where a solver dials in, for `soil: {remote: {name: NAME}}`",
            &options->listen, "HOST:PORT"},
           OutputOption("--csv", "Write a row per rover per step; - is stdout", &options->csv,
                        "OUT"),
           {"--duration", "End at this simulated time, counted from step 0", &options->duration,
            "SECONDS"},
           OutputOption(
               "--save",
               "Keep a checkpoint: every minute, at the end, and at SIGINT, SIGTERM or SIGHUP",
               &options->save, "FILE"),
           {"--save-every", "Write it this often instead, by the wall clock", &options->save_every,
            "SECONDS"},
           {"--solver", "Where a snapshot's solver is now", &options->solver, "HOST:PORT|NAME"},
           OutputOption("--record", "Write a recording, for `rodasolo replay`", &options->record,
                        "FILE"),
           {"--force",
            "Replace a later checkpoint, or a CSV or a recording that cannot be continued",
            &options->force}},
      .run = [options] { return RunScenario(*options); },
      .is_networked = true,
  };
}

}  // namespace rodasolo::cli
