#include "tools/check/check.h"

#include <algorithm>

#include "tools/check/inquiry.h"

namespace rodasolo::check {
namespace {

// For the progress shown: the probes' steps, and the queries of a drive that passes.
constexpr double kUsualSteps = 350;
constexpr double kUsualDriveQueries = 3600;

std::string TraitsInWords(const Bench& bench) {
  if (!bench.resets()) return "nothing, having no SetUp; so it is taken as forward_only";
  const SoilTraits& traits = bench.traits();
  std::string text =
      std::array{"stateless", "rollback", "forward_only"}[static_cast<size_t>(traits.memory)];
  if (traits.max_dt) absl::StrAppend(&text, ", a max_dt of ", Seconds(*traits.max_dt));
  if (traits.owns_geometry) text += ", owns_geometry";
  if (traits.holds_suspension) text += ", holds_suspension";
  if (traits.ignores_grousers) text += ", ignores_grousers";
  if (traits.partial_queries) text += ", partial_queries";
  return text;
}

void ReportFailure(const absl::Status& status, Inquiry& inquiry) {
  const std::string seen = absl::StrCat("It ", status.message(), ".");
  if (absl::IsDeadlineExceeded(status)) {
    inquiry.Halt(Topic::kLatency, seen,
                 "Look for a hang. If it is only slow, raise --timeout or --setup-timeout here.");
  } else if (absl::IsUnavailable(status)) {
    inquiry.Halt(Topic::kAnswers, seen, "It may have crashed: see its own log.");
  } else if (inquiry.bench.met_stranger()) {
    inquiry.Halt(Topic::kWheelIds, seen, "Copy each wheel's `id` into its contact's `wheel_id`.");
  } else {
    inquiry.Halt(Topic::kAnswers, seen,
                 "Answer for every wheel state, as contact.proto describes: a wheel may be at "
                 "rest, in the air, or have no `ground`. For a NaN or a division by zero, look for "
                 "0/0 in the slip or the direction of a wheel that does not slide, and for a root "
                 "or a power of a negative sinkage.");
  }
}

}  // namespace

absl::StatusOr<Report> CheckSoil(Soil& soil, const Options& options) {
  Report report{.soil = soil.Name()};
  Bench bench(soil, options);
  bench.on_step = [&] {
    options.progress(
        std::min(0.99, bench.queries() / (kUsualSteps * bench.stride() + kUsualDriveQueries)));
  };
  Inquiry inquiry{
      .options = options, .bench = bench, .report = report, .margin = options.tolerance};

  absl::Status status = bench.Begin();
  if (absl::IsUnavailable(status)) return Prefixed(status, "soil ", soil.Name(), " ");
  if (status.ok()) report.declares = TraitsInWords(bench);
  for (const auto check :
       {FindOwnGround, CheckSupport, CheckWheelIds, MeasureVariation, CheckRepeats, JudgeVariation,
        CheckPartialQueries, CheckFrames, CheckSigns, CheckSlopes, CheckSaving, CheckDrive}) {
    if (status.ok() && !inquiry.halted) status = check(inquiry);
  }
  if (options.stop.stop_requested()) return absl::CancelledError("interrupted");

  if (status.ok()) {
    report.Pass(Topic::kAnswers, "All were well formed.");
    const absl::Status shown = soil.ReadDeformation(0).status();
    report.Offer("GetDeformation", !absl::IsUnimplemented(shown));
    if (!shown.ok() && !absl::IsUnimplemented(shown)) {
      report.Fault(Topic::kAnswers,
                   absl::StrCat("Asked for its surface, it ", shown.message(), "."),
                   "Mend GetDeformation, or answer it with UNIMPLEMENTED.");
    }
  } else {
    ReportFailure(status, inquiry);
  }
  if (!report.HasFault(Topic::kLatency)) CheckLatency(inquiry);
  report.probed_with = absl::StrCat("wheels of radius ", Metres(options.radius), " and width ",
                                    Metres(options.width), " under ", Newtons(options.load),
                                    ", in ", bench.queries(), " queries");
  if (bench.resets()) {
    absl::StrAppend(&report.probed_with, " and ", bench.set_ups(),
                    bench.set_ups() == 1 ? " set-up" : " set-ups");
  }
  return report;
}

}  // namespace rodasolo::check
