// The soil is saved part of the way through the gaits. Restored into a fresh set-up, it must finish
// them as it did the first time.
#include <algorithm>

#include "tools/check/inquiry.h"

namespace rodasolo::check {
namespace {

absl::Status FailedCall(const char* call, const absl::Status& status, Inquiry& inquiry) {
  inquiry.report.Fault(Topic::kSaving,
                       absl::StrCat("Asked to ", call, ", it ", status.message(), "."),
                       "Offer both SaveSoil and RestoreSoil, or answer both with UNIMPLEMENTED.");
  return absl::OkStatus();
}

absl::Status RoundTrip(Inquiry& inquiry) {
  Bench& bench = inquiry.bench;
  const size_t middle = inquiry.forward.first_moving + 3 * static_cast<size_t>(bench.stride());
  RODASOLO_RETURN_IF_ERROR(bench.Begin());
  RODASOLO_RETURN_IF_ERROR(ReplayPart(inquiry, 0, middle).status());
  const absl::StatusOr<std::string> saved = bench.Save();
  if (!saved.ok()) return FailedCall("save", saved.status(), inquiry);

  RODASOLO_RETURN_IF_ERROR(bench.Begin());
  // The second time, it goes back over what it has just done.
  const int times = bench.traits().memory == SoilMemory::kForwardOnly ? 1 : 2;
  for (int time = 0; time < times; ++time) {
    const absl::Status restored = bench.Restore(*saved);
    if (time == 0) inquiry.report.Offer("RestoreSoil", !absl::IsUnimplemented(restored));
    if (!restored.ok()) return FailedCall("restore what it had saved", restored, inquiry);
    RODASOLO_ASSIGN_OR_RETURN(const Deviation change,
                              ReplayPart(inquiry, middle, inquiry.forward.trace.size()));
    if (change.largest() <= 2 * inquiry.margin * inquiry.load || inquiry.IsWithinNoise(change))
      continue;
    inquiry.report.Fault(
        Topic::kSaving,
        absl::StrCat("Saved, and restored into ",
                     time == 0 ? "a fresh set-up" : "soil that had moved on",
                     ", it does not go on as it did: its answers differ by up to ",
                     Newtons(change.largest()), "."),
        time == 0
            ? "Save all its memory at full precision: the ground's, each wheel's, and the last "
              "query's pending effects."
            : "A restore must replace all its memory, not add to it.");
    return absl::OkStatus();
  }
  inquiry.report.Pass(Topic::kSaving, "Once restored, it goes on as it did.");
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckSaving(Inquiry& inquiry) {
  Report& report = inquiry.report;
  const absl::StatusOr<std::string> saved = inquiry.bench.Save();
  const bool lacking = absl::IsUnimplemented(saved.status());
  if (inquiry.bench.traits().memory == SoilMemory::kStateless &&
      (lacking || (saved.ok() && saved->empty()))) {
    report.Pass(Topic::kSaving, "It is stateless, so snapshots need nothing from it.");
    return absl::OkStatus();
  }
  report.Offer("SaveSoil", !lacking);
  if (lacking) {
    report.Note(Topic::kSaving, "It cannot save, so a simulation on it has no snapshots.",
                "If it has no memory, declare it stateless in SetUp. Otherwise offer SaveSoil and "
                "RestoreSoil.");
    return absl::OkStatus();
  }
  if (!saved.ok()) return FailedCall("save", saved.status(), inquiry);
  if (!inquiry.bench.resets()) {
    report.Note(Topic::kSaving, "With no SetUp, there is no fresh soil to try a restore in.");
    return absl::OkStatus();
  }
  return report.HasFault(Topic::kRepeats) ? absl::OkStatus() : RoundTrip(inquiry);
}

}  // namespace rodasolo::check
