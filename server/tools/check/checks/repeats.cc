// Replays the slip probe in each way that must change nothing, given the soil's kind of memory.
#include "absl/strings/str_format.h"
#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

constexpr double kMaxScatter = 0.25;  // Of the load. More makes the later checks meaningless.
constexpr double kRounding = 1e-4;    // Fraction of the load; from one place to another.

// The same query, but for a wheel that is faster and, if `depth` (m) is not 0, deeper.
Sample Perturbed(Sample sample, double depth, double speed) {
  for (WheelResult& result : sample) {
    WheelState& wheel = result.wheel;
    wheel.position -= depth * result.axes.col(2);
    if (wheel.ground) wheel.ground->gap -= depth;
    wheel.linear_velocity += result.axes * Vec3(-speed, -speed, 0);
    wheel.angular_velocity += result.axes.col(1) * (speed / wheel.radius);
  }
  return sample;
}

struct Changes {
  explicit Changes(double load) : identical_at_rest(load), identical(load), after_retry(load) {}

  Deviation identical_at_rest;
  Deviation identical;  // At rest or moving.
  Deviation after_retry;
};

// Some queries are sent twice. Others follow a perturbed query: for a rollback soil an earlier
// attempt, and for a stateless one an earlier step.
absl::StatusOr<Changes> ReplayWithRetries(CheckContext& context) {
  Prober& prober = context.prober;
  RODASOLO_RETURN_IF_ERROR(prober.Begin());
  const Trace& first = context.forward.trace;
  const size_t moving = context.forward.first_moving;
  const bool stateless = prober.traits().memory == SoilMemory::kStateless;
  const double speed = ProbeSpeed(context.options);
  Changes changes(context.load);
  for (size_t i = 0; i < first.size(); ++i) {
    const bool retry = i == moving + 4 || i == moving + 7;
    if (retry) {
      const double depth = stateless ? context.deepest : 0;
      Sample perturbed = Perturbed(first[i], depth, speed);
      for (WheelResult& result : perturbed) {
        result.wheel.linear_velocity -= result.axes.col(2) * (context.sinkage * kRate / 2);
      }
      RODASOLO_RETURN_IF_ERROR(prober.Replay(perturbed, i).status());
      if (stateless) continue;
    }
    RODASOLO_ASSIGN_OR_RETURN(const Sample answer, prober.Replay(first[i], i, retry ? 1 : 0));
    changes.after_retry.Add(first[i], answer);
    if (i + 2 != moving && i + 1 != moving && i != moving + 1) continue;
    RODASOLO_ASSIGN_OR_RETURN(const Sample twin, prober.Replay(first[i], i));
    changes.identical.Add(answer, twin);
    if (i < moving) changes.identical_at_rest.Add(answer, twin);
  }
  return changes;
}

std::string DescribeChange(double change, const CheckContext& context) {
  return absl::StrCat("by up to ", Newtons(change), ", or ", Percent(change / context.load),
                      " of the load");
}

std::string ToleranceHint(const CheckContext& context) {
  return absl::StrFormat(" If it is noisy by nature, give --tolerance %.1g.",
                         std::min(0.5, 2 * context.margin));
}

void AllowFor(double change, CheckContext& context) {
  context.margin = std::max(context.margin, change / context.load);
  context.halted = context.margin > std::max(kMaxScatter, context.options.tolerance);
}

// Returns the largest difference (N), or 0 if the runs differ only by noise. Noise that a standing
// wheel did not show, such as noise in the shear, is added to the measurement.
double BeyondNoise(const Deviation& deviation, CheckContext& context) {
  if (deviation.LooksRandom()) {
    context.noise = std::max(context.noise, deviation.EquivalentNoise());
    return 0;
  }
  return context.IsWithinNoise(deviation) ? 0 : deviation.largest();
}

// A soil with no memory repeats itself on the same ground, and one with ruts does on new ground.
absl::Status RepeatWithoutSetUp(CheckContext& context) {
  const double allowed = std::max(context.options.tolerance, kRounding) * context.load;
  SlipRun last = context.forward;
  double smallest = kInfinity;
  for (const bool same_ground : {false, true}) {
    RODASOLO_ASSIGN_OR_RETURN(
        SlipRun again, RunSlipProbe(context.prober, context.sinkage, {.same_ground = same_ground}));
    Deviation deviation(context.load, /*with_torques=*/false);
    for (size_t i = 0; i < again.trace.size(); ++i) deviation.Add(last.trace[i], again.trace[i]);
    // On new ground, a wheel meets another part of a grid.
    const bool is_ripple = !same_ground && deviation.EquivalentNoise() < 2 * context.Ripple();
    const double largest = is_ripple ? 0 : BeyondNoise(deviation, context);
    // Later probes are each on new ground too.
    if (!same_ground) AllowFor(largest, context);
    smallest = std::min(smallest, largest);
    last = std::move(again);
    if (smallest > allowed) continue;
    if (same_ground) {
      context.varies_by_place = true;
      context.report.Note(Topic::kRepeats,
                          "The same motion gets the same answers in one place, but others in "
                          "another. With no SetUp, each probe needs new ground.",
                          "Offer SetUp, so that every probe can be made in one place.");
    } else {
      context.report.Pass(Topic::kRepeats,
                          absl::StrCat("The same motion on new ground gets the same answers",
                                       largest == 0 && deviation.largest() > allowed
                                           ? ", within its ripple and noise."
                                           : "."));
    }
    return absl::OkStatus();
  }
  context.report.Fault(
      Topic::kRepeats,
      absl::StrCat(
          "The same motion gets other answers, on new ground and on the same: they change ",
          DescribeChange(smallest, context), "."),
      absl::StrCat(
          "Look for random numbers, the wall clock, and state that all wheels share. If it "
          "has memory, offer SetUp and clear it there.",
          ToleranceHint(context)));
  return absl::OkStatus();
}

// Whether the first wheel has no force at the sinkage that supported it before.
bool LostSupport(const CheckContext& context) {
  const SlipRun& run = context.forward;
  return std::ranges::none_of(
      std::span(run.trace).first(run.first_moving),
      [&](const Sample& each) { return each[0].force.norm() > 0.02 * context.load; });
}

}  // namespace

absl::StatusOr<Deviation> ReplayPart(CheckContext& context, size_t begin, size_t end) {
  const Trace& first = context.forward.trace;
  Deviation deviation(context.load);
  for (size_t i = begin; i < end; ++i) {
    RODASOLO_ASSIGN_OR_RETURN(const Sample again, context.prober.Replay(first[i], i));
    deviation.Add(first[i], again);
  }
  return deviation;
}

absl::Status CheckRepeats(CheckContext& context) {
  Prober& prober = context.prober;
  Report& report = context.report;
  RODASOLO_ASSIGN_OR_RETURN(context.forward, RunSlipProbe(prober, context.sinkage));
  if (!prober.resets() && LostSupport(context)) {
    report.Note(Topic::kRepeats,
                "It does not support a new wheel on new ground as it did the first, and it "
                "cannot be reset.",
                "Offer SetUp, and clear its memory there.");
    context.halted = true;
    return absl::OkStatus();
  }
  if (!prober.resets()) return RepeatWithoutSetUp(context);

  const SoilMemory memory = prober.traits().memory;
  const bool stateless = memory == SoilMemory::kStateless;
  RODASOLO_RETURN_IF_ERROR(prober.Begin());
  RODASOLO_ASSIGN_OR_RETURN(const Deviation replayed,
                            ReplayPart(context, 0, context.forward.trace.size()));
  Changes changes(context.load);
  if (memory != SoilMemory::kForwardOnly) {
    RODASOLO_ASSIGN_OR_RETURN(changes, ReplayWithRetries(context));
  }
  // In newtons. The long runs come first, since only they can identify noise.
  const double fresh = LostSupport(context) ? std::max(replayed.largest(), context.load)
                                            : BeyondNoise(replayed, context);
  const double after_retry = BeyondNoise(changes.after_retry, context);
  const double identical =
      context.IsWithinNoise(changes.identical) ? 0 : changes.identical.largest();
  const double allowed = context.options.tolerance * context.load;
  // Only what differs from one set-up to the next disturbs the later checks.
  AllowFor(fresh, context);

  if (stateless && context.IsWithinNoise(changes.identical_at_rest) &&
      std::max({fresh, identical, after_retry}) > allowed) {
    report.Fault(
        Topic::kRepeats,
        absl::StrCat("It declares that it is stateless, but has memory: what came before a "
                     "query changes its answer ",
                     DescribeChange(std::max({fresh, identical, after_retry}), context), "."),
        "Declare it forward_only (or rollback), and clear its memory in SetUp.");
  } else if (identical > allowed) {
    report.Fault(Topic::kRepeats,
                 absl::StrCat("An identical query gets another answer: it changes ",
                              DescribeChange(identical, context), "."),
                 absl::StrCat("Look for random numbers and the wall clock. If every query advances "
                              "its state, declare it forward_only.",
                              fresh > allowed ? ToleranceHint(context) : ""));
  } else if (fresh > allowed) {
    report.Fault(
        Topic::kRepeats,
        absl::StrCat("After a fresh set-up, the same queries get other answers: they change ",
                     DescribeChange(fresh, context), "."),
        absl::StrCat("Clear all its memory in SetUp, and seed any random numbers there.",
                     context.halted ? "" : ToleranceHint(context)));
  } else if (after_retry > allowed) {
    report.Fault(
        Topic::kRepeats,
        absl::StrCat("It declares rollback, but an attempt that was replaced leaves a trace: "
                     "later answers change ",
                     DescribeChange(after_retry, context), "."),
        "Work each attempt out from the committed state, and commit the last one only when "
        "a later step or substep comes. Or declare it forward_only.");
  } else {
    const std::array ways = {
        "on an identical query, after a fresh set-up, and with a different history",
        "on an identical query, after a fresh set-up, and on a new attempt",
        "after a fresh set-up"};
    const double largest =
        std::max({replayed.largest(), changes.identical.largest(), changes.after_retry.largest()});
    std::string within;
    if (largest > 0)
      within = ", within " + (largest > allowed ? "its noise" : Percent(largest / context.load));
    report.Pass(Topic::kRepeats,
                absl::StrCat("The same ", ways[static_cast<size_t>(memory)], within, "."));
  }
  return absl::OkStatus();
}

}  // namespace rodasolo::check
