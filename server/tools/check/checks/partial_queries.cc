// A partial query must not affect the wheels that it omits. The slip probe is replayed as two
// rovers, one of which takes two substeps to each of the other's.
#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

constexpr int kWheelsPerRover = kWheels / 2;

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
absl::StatusOr<Deviation> RunAsTwoRovers(CheckContext& context) {
  Prober& prober = context.prober;
  const Trace& whole = context.forward.trace;
  const auto second_rover = [&](size_t i) {
    const Sample& sample = whole[std::min(i, whole.size() - 1)];
    return Sample(sample.begin() + kWheelsPerRover, sample.end());
  };
  Deviation deviation(context.load);
  for (size_t i = 0; i < whole.size(); ++i) {
    const Sample first_rover(whole[i].begin(), whole[i].begin() + kWheelsPerRover);
    RODASOLO_RETURN_IF_ERROR(prober.Replay(second_rover(i), i, 0, {0, 3, 0.5}).status());
    RODASOLO_ASSIGN_OR_RETURN(const Sample answer, prober.Replay(first_rover, i, 0, {1, 3, 1}));
    deviation.Add(whole[i], answer);
    const Sample halfway = Halfway(second_rover(i), second_rover(i + 1));
    RODASOLO_RETURN_IF_ERROR(prober.Replay(halfway, i, 0, {2, 3, 0.5}).status());
  }
  return deviation;
}

}  // namespace

absl::Status CheckPartialQueries(CheckContext& context) {
  Report& report = context.report;
  const SoilTraits& traits = context.prober.traits();
  if (!traits.AcceptsPartialQueries()) {
    report.Pass(Topic::kPartialQueries, "It does not declare `partial_queries`, so it gets none.");
    return absl::OkStatus();
  }
  if (report.HasFault(Topic::kRepeats)) return absl::OkStatus();

  RODASOLO_RETURN_IF_ERROR(context.prober.Begin());
  const absl::StatusOr<Deviation> deviation = RunAsTwoRovers(context);
  if (!deviation.ok() && IsFatal(deviation.status())) return deviation.status();
  if (deviation.ok() && context.IsWithinNoise(*deviation)) {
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
