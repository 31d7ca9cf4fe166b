#include "sim/recording/replay.h"

#include <memory>

#include "base/disk.h"
#include "base/error.h"
#include "io/snapshot/build.h"
#include "net/grpc/signals.h"
#include "tools/cli/command.h"
#include "tools/cli/run/report.h"

namespace rodasolo::cli {
namespace {

struct ReplayOptions {
  std::string recording;
  std::string csv;
  bool strict = false;
};

// Returns the last event. Any other than kEnd or kTruncated means that a signal interrupted it.
absl::StatusOr<Replay::Event> PlayToTheEnd(Replay& replay, const std::string& file,
                                           RunReport& report, const StopSignals& signals) {
  using Event = Replay::Event;
  while (true) {
    absl::StatusOr<Event> event = replay.Next();
    RODASOLO_RETURN_IF_ERROR(Prefixed(event.status(), file, " "));
    if (*event == Event::kStep) RODASOLO_RETURN_IF_ERROR(report.OnStep(replay.step()));
    if (*event == Event::kResetOrRestore) RODASOLO_RETURN_IF_ERROR(report.OnJump());
    if (*event == Event::kFailedStep) PrintWarnings({"as recorded, " + replay.failure()});
    if (*event == Event::kEnd || *event == Event::kTruncated || signals.signal() != 0) return event;
  }
}

std::string Verdict(const Replay& replay, uint64_t steps) {
  if (replay.difference().ok()) {
    return absl::StrCat("all ", steps, " steps have the bits of the recording\n");
  }
  return absl::StrCat("all ", steps, " steps are shown as they were recorded, by another build (",
                      DescribeBuild(replay.recorded_by()), ")\n",
                      "only that build can check them all; on this one, the recording ",
                      replay.difference().message(), "\n");
}

absl::StatusOr<int> ReplayFile(const ReplayOptions& options) {
  NoteFileRead(options.recording);
  RODASOLO_ASSIGN_OR_RETURN(ByteSource source, ReadFromFile(options.recording));
  const absl::StatusOr<std::unique_ptr<Replay>> opened =
      Replay::Open(std::move(source), options.strict);
  RODASOLO_RETURN_IF_ERROR(Prefixed(opened.status(), options.recording, " "));
  Replay& replay = **opened;

  const StopSignals signals;
  RunReport report([&](auto* state) { replay.ReadState(state); }, replay.scenario());
  RODASOLO_RETURN_IF_ERROR(report.Begin(options.csv));
  const absl::StatusOr<Replay::Event> end =
      PlayToTheEnd(replay, options.recording, report, signals);
  absl::Status status = end.status();
  status.Update(report.End());
  RODASOLO_RETURN_IF_ERROR(status);

  const uint64_t step = replay.step();
  if (*end == Replay::Event::kTruncated) {
    PrintWarnings(
        {absl::StrCat(options.recording, " was cut short; its last whole step is ", step)});
  }
  report.Print(replay.soil_name(), Verdict(replay, report.steps()));
  const bool whole = *end == Replay::Event::kEnd || *end == Replay::Event::kTruncated;
  return whole ? 0 : Interrupted(signals.signal(), step);
}

}  // namespace

Command ReplayCommand() {
  const auto options = std::make_shared<ReplayOptions>();
  return {
      .name = "replay",
      .summary = "Replay a recording without its soil, and verify every step bit for bit",
      .details =
          R"(The summary and the CSV are those of the recorded run, whichever release made it. Each step is
also simulated again. If this build made the recording, it fails at the first step that differs.
If another did, it names that step and continues. A truncated recording plays to its last whole step.

Example:
  rodasolo run cart.yaml --record cart.rec
  rodasolo replay cart.rec --csv cart.csv)",
      .options = {{"RECORDING", "From `rodasolo run --record`, or from a client",
                   &options->recording, "", true},
                  OutputOption("--csv", "Write a row per rover per step; - is stdout",
                               &options->csv, "OUT"),
                  {"--strict", "Fail at a step that differs, even if another build recorded it",
                   &options->strict}},
      .run = [options] { return ReplayFile(*options); },
  };
}

}  // namespace rodasolo::cli
