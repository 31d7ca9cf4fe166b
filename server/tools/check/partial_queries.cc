// A soil that accepts partial queries must leave alone the wheels that a query does not have. The
// gaits are run again as two rovers, one of which takes two substeps to each of the other's.
#include <algorithm>

#include "tools/check/inquiry.h"

namespace rodasolo::check {
namespace {

constexpr int kWheelsPerRover = kWheels / 2;

// The wheels of `from`, half of the way to where `to` has them.
Sample Halfway(Sample from, const Sample& to) {
  for (size_t i = 0; i < from.size(); ++i) {
    WheelState& wheel = from[i].wheel;
    const WheelState& next = to[i].wheel;
    wheel.position = (wheel.position + next.position) / 2;
    wheel.orientation = wheel.orientation.slerp(0.5, next.orientation);
    if (!wheel.ground) continue;
    wheel.ground->point = (wheel.ground->point + next.ground->point) / 2;
    wheel.ground->gap = (wheel.ground->gap + next.ground->gap) / 2;
  }
  return from;
}

// Returns how the first rover's answers differ from those that it got in whole queries.
absl::StatusOr<Deviation> RunAsTwoRovers(Inquiry& inquiry) {
  Bench& bench = inquiry.bench;
  const Trace& whole = inquiry.forward.trace;
  const auto second_rover = [&](size_t i) {
    const Sample& sample = whole[std::min(i, whole.size() - 1)];
    return Sample(sample.begin() + kWheelsPerRover, sample.end());
  };
  Deviation deviation(inquiry.load);
  for (size_t i = 0; i < whole.size(); ++i) {
    const Sample first_rover(whole[i].begin(), whole[i].begin() + kWheelsPerRover);
    RODASOLO_RETURN_IF_ERROR(bench.ReplayPartial(second_rover(i), i, {0, 3, 0.5}).status());
    RODASOLO_ASSIGN_OR_RETURN(const Sample answer, bench.ReplayPartial(first_rover, i, {1, 3, 1}));
    deviation.Add(whole[i], answer);
    RODASOLO_RETURN_IF_ERROR(
        bench.ReplayPartial(Halfway(second_rover(i), second_rover(i + 1)), i, {2, 3, 0.5})
            .status());
  }
  return deviation;
}

}  // namespace

absl::Status CheckPartialQueries(Inquiry& inquiry) {
  Report& report = inquiry.report;
  const SoilTraits& traits = inquiry.bench.traits();
  if (!traits.AcceptsPartialQueries()) {
    report.Pass(Topic::kPartialQueries, "It does not declare `partial_queries`, so it gets none.");
    return absl::OkStatus();
  }
  if (report.HasFault(Topic::kRepeats)) return absl::OkStatus();

  RODASOLO_RETURN_IF_ERROR(inquiry.bench.Begin());
  const absl::StatusOr<Deviation> deviation = RunAsTwoRovers(inquiry);
  if (!deviation.ok() && EndsTheCheck(deviation.status())) return deviation.status();
  if (deviation.ok() && inquiry.IsWithinNoise(*deviation)) {
    report.Pass(Topic::kPartialQueries,
                "A wheel gets the same answers when other wheels get extra queries in between.");
    return absl::OkStatus();
  }
  const bool stateless = traits.memory == SoilMemory::kStateless;
  report.Fault(
      Topic::kPartialQueries,
      absl::StrCat(
          stateless ? "It is stateless" : "It declares `partial_queries`",
          ", so a query may have the wheels of only some rovers. ",
          deviation.ok()
              ? absl::StrCat("When other wheels get extra queries in between, a wheel's answers "
                             "change by up to ",
                             Newtons(deviation->largest()), ".")
              : absl::StrCat("Given such a query, it ", deviation.status().message(), ".")),
      stateless ? "Work out each wheel's answer from that wheel alone. Or declare it rollback, "
                  "without `partial_queries`, and every query has all the wheels."
                : "Keep the memory of a wheel that a query leaves out, and advance each wheel only "
                  "by the `dt` of its own queries. Or do not declare `partial_queries`.");
  return absl::OkStatus();
}

}  // namespace rodasolo::check
