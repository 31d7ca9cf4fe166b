// The soil is saved partway through the slip probe. Restored into a fresh set-up, it must finish
// the probe as it did the first time.
#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

absl::Status FailedCall(const char* call, const absl::Status& status, CheckContext& context) {
  context.report.Fault(Topic::kSaving,
                       absl::StrCat("Asked to ", call, ", it ", status.message(), "."),
                       "Offer both SaveSoil and RestoreSoil, or answer both with UNIMPLEMENTED.");
  return absl::OkStatus();
}

absl::Status RoundTrip(CheckContext& context) {
  Prober& prober = context.prober;
  const size_t middle = context.forward.first_moving + 3 * static_cast<size_t>(prober.stride());
  RODASOLO_RETURN_IF_ERROR(prober.Begin());
  RODASOLO_RETURN_IF_ERROR(ReplayPart(context, 0, middle).status());
  const absl::StatusOr<std::string> saved = prober.Save();
  if (!saved.ok()) return FailedCall("save", saved.status(), context);

  RODASOLO_RETURN_IF_ERROR(prober.Begin());
  // The second restore rewinds steps that the soil has just taken.
  const int times = prober.traits().memory == SoilMemory::kForwardOnly ? 1 : 2;
  for (int time = 0; time < times; ++time) {
    const absl::Status restored = prober.Restore(*saved);
    if (time == 0) context.report.Offer("RestoreSoil", !absl::IsUnimplemented(restored));
    if (!restored.ok()) return FailedCall("restore what it had saved", restored, context);
    RODASOLO_ASSIGN_OR_RETURN(const Deviation change,
                              ReplayPart(context, middle, context.forward.trace.size()));
    if (change.largest() <= 2 * context.margin * context.load || context.IsWithinNoise(change))
      continue;
    context.report.Fault(
        Topic::kSaving,
        absl::StrCat("Saved, and restored into ",
                     time == 0 ? "a fresh set-up" : "soil that had moved on",
                     ", it does not continue as before: its answers differ by up to ",
                     Newtons(change.largest()), "."),
        time == 0
            ? "Save all its memory at full precision: the ground's, each wheel's, and the last "
              "query's pending effects."
            : "A restore must replace all its memory, not add to it.");
    return absl::OkStatus();
  }
  context.report.Pass(Topic::kSaving, "Once restored, it continues as before.");
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckSaving(CheckContext& context) {
  Report& report = context.report;
  const absl::StatusOr<std::string> saved = context.prober.Save();
  const bool unimplemented = absl::IsUnimplemented(saved.status());
  if (context.prober.traits().memory == SoilMemory::kStateless &&
      (unimplemented || (saved.ok() && saved->empty()))) {
    report.Pass(Topic::kSaving, "It is stateless, so snapshots need nothing from it.");
    return absl::OkStatus();
  }
  report.Offer("SaveSoil", !unimplemented);
  if (unimplemented) {
    report.Note(Topic::kSaving, "It cannot save, so a simulation on it has no snapshots.",
                "If it has no memory, declare it stateless in SetUp. Otherwise offer SaveSoil and "
                "RestoreSoil.");
  } else if (!saved.ok()) {
    return FailedCall("save", saved.status(), context);
  } else if (!context.prober.resets()) {
    report.Note(Topic::kSaving, "With no SetUp, there is no fresh soil to try a restore in.");
  } else if (!report.HasFault(Topic::kRepeats)) {
    return RoundTrip(context);
  }
  return absl::OkStatus();
}

}  // namespace rodasolo::check
