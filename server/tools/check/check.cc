#include "tools/check/check.h"

#include <algorithm>

#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

// For the progress shown: the probes' steps, and the queries of a drive that passes.
constexpr double kTypicalSteps = 350;
constexpr double kTypicalDriveQueries = 3600;

std::string DescribeTraits(const Prober& prober) {
  if (!prober.resets()) return "nothing, having no SetUp; so it is taken as forward_only";
  const SoilTraits& traits = prober.traits();
  std::string text =
      std::array{"stateless", "rollback", "forward_only"}[static_cast<size_t>(traits.memory)];
  if (traits.max_dt) absl::StrAppend(&text, ", a max_dt of ", Seconds(*traits.max_dt));
  if (traits.owns_geometry) text += ", owns_geometry";
  if (traits.holds_suspension) text += ", holds_suspension";
  if (traits.ignores_grousers) text += ", ignores_grousers";
  if (traits.partial_queries) text += ", partial_queries";
  if (traits.takes_bodies) text += ", takes_bodies";
  if (traits.flattens_tyres) text += ", flattens_tyres";
  return text;
}

void ReportFailure(const absl::Status& status, CheckContext& context) {
  const std::string text = absl::StrCat("It ", status.message(), ".");
  if (absl::IsDeadlineExceeded(status)) {
    context.Halt(Topic::kLatency, text,
                 "Look for a hang. If it is only slow, raise --timeout or --setup-timeout here.");
  } else if (absl::IsUnavailable(status)) {
    context.Halt(Topic::kAnswers, text, "It may have crashed: see its own log.");
  } else if (context.prober.saw_unknown_id()) {
    context.Halt(Topic::kWheelIds, text, "Copy each wheel's `id` into its contact's `wheel_id`.");
  } else {
    context.Halt(Topic::kAnswers, text,
                 "Answer for every wheel state, as contact.proto describes: a wheel may be at "
                 "rest, in the air, or have no `ground`. For a NaN or a division by zero, look for "
                 "0/0 in the slip or the direction of a wheel that does not slide, and for a root "
                 "or a power of a negative sinkage.");
  }
}

}  // namespace

absl::StatusOr<Report> CheckSoil(Soil& soil, const Options& options) {
  Report report{.soil = soil.Name()};
  Prober prober(soil, options);
  prober.on_step = [&] {
    options.progress(std::min(
        0.99, prober.queries() / (kTypicalSteps * prober.stride() + kTypicalDriveQueries)));
  };
  CheckContext context{
      .options = options, .prober = prober, .report = report, .margin = options.tolerance};

  absl::Status status = prober.Begin();
  if (absl::IsUnavailable(status)) return Prefixed(status, "soil ", soil.Name(), " ");
  if (status.ok()) report.declares = DescribeTraits(prober);
  for (const auto check : {FindOwnGround, CheckSupport, CheckWheelIds, MeasureVariation,
                           CheckRepeats, ReportVariation, CheckPartialQueries, CheckFrames,
                           CheckSigns, CheckSlopes, CheckSaving, CheckDrive, CheckBodies}) {
    if (status.ok() && !context.halted) status = check(context);
  }
  if (options.stop.stop_requested()) return absl::CancelledError("interrupted");

  if (status.ok()) {
    report.Pass(Topic::kAnswers, "All were well formed.");
    const absl::Status shown = soil.ReadDeformation(0).status();
    report.Offer("GetDeformation", !absl::IsUnimplemented(shown));
    if (!shown.ok() && !absl::IsUnimplemented(shown)) {
      report.Fault(Topic::kAnswers,
                   absl::StrCat("Asked for its surface, it ", shown.message(), "."),
                   "Fix GetDeformation, or answer it with UNIMPLEMENTED.");
    }
  } else {
    ReportFailure(status, context);
  }
  if (!report.HasFault(Topic::kLatency)) CheckLatency(context);
  report.probed_with = absl::StrCat("wheels of radius ", Metres(options.radius), " and width ",
                                    Metres(options.width), " under ", Newtons(options.load),
                                    ", in ", prober.queries(), " queries");
  if (prober.resets()) {
    absl::StrAppend(&report.probed_with, " and ", prober.set_ups(),
                    prober.set_ups() == 1 ? " set-up" : " set-ups");
  }
  return report;
}

}  // namespace rodasolo::check
