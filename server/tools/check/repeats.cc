// The gaits are run again, in each way that the soil's kind of memory says must change nothing.
#include <algorithm>

#include "absl/strings/str_format.h"
#include "tools/check/inquiry.h"

namespace rodasolo::check {
namespace {

constexpr double kMaxScatter = 0.25;  // Of the load. With more, no later check would mean much.
constexpr double kRounding = 1e-4;    // Of the load; from one place to another.

// The same query, but for a wheel that is faster and, if `depth` (m) is not 0, deeper.
Sample Decoy(Sample sample, double depth, double speed) {
  for (Reading& reading : sample) {
    WheelState& wheel = reading.wheel;
    wheel.position -= depth * reading.axes.col(2);
    if (wheel.ground) wheel.ground->gap -= depth;
    wheel.linear_velocity += reading.axes * Vec3(-speed, -speed, 0);
    wheel.angular_velocity += reading.axes.col(1) * (speed / wheel.radius);
  }
  return sample;
}

struct Changes {
  explicit Changes(double load) : identical_at_rest(load), identical(load), after_detour(load) {}

  Deviation identical_at_rest;
  Deviation identical;  // At rest or moving.
  Deviation after_detour;
};

// Some queries are sent twice. Others follow a decoy: for a rollback soil an earlier attempt, and
// for a stateless one an earlier step.
absl::StatusOr<Changes> WithDetours(Inquiry& inquiry) {
  Bench& bench = inquiry.bench;
  RODASOLO_RETURN_IF_ERROR(bench.Begin());
  const Trace& first = inquiry.forward.trace;
  const size_t moving = inquiry.forward.first_moving;
  const bool stateless = bench.traits().memory == SoilMemory::kStateless;
  const double speed = GaitSpeed(inquiry.options);
  Changes changes(inquiry.load);
  for (size_t i = 0; i < first.size(); ++i) {
    const bool detour = i == moving + 4 || i == moving + 7;
    if (detour) {
      const double depth = stateless ? inquiry.deepest : 0;
      Sample decoy = Decoy(first[i], depth, speed);
      for (Reading& reading : decoy) {
        reading.wheel.linear_velocity -= reading.axes.col(2) * (inquiry.sinkage * kRate / 2);
      }
      RODASOLO_RETURN_IF_ERROR(bench.Replay(decoy, i).status());
      if (stateless) continue;
    }
    RODASOLO_ASSIGN_OR_RETURN(const Sample answer, bench.Replay(first[i], i, detour ? 1 : 0));
    changes.after_detour.Add(first[i], answer);
    if (i + 2 != moving && i + 1 != moving && i != moving + 1) continue;
    RODASOLO_ASSIGN_OR_RETURN(const Sample twin, bench.Replay(first[i], i));
    changes.identical.Add(answer, twin);
    if (i < moving) changes.identical_at_rest.Add(answer, twin);
  }
  return changes;
}

std::string By(double change, const Inquiry& inquiry) {
  return absl::StrCat("by up to ", Newtons(change), ", or ", Percent(change / inquiry.load),
                      " of the load");
}

std::string IfNoisy(const Inquiry& inquiry) {
  return absl::StrFormat(" If it is noisy by nature, give --tolerance %.1g.",
                         std::min(0.5, 2 * inquiry.margin));
}

void AllowFor(double change, Inquiry& inquiry) {
  inquiry.margin = std::max(inquiry.margin, change / inquiry.load);
  inquiry.halted = inquiry.margin > std::max(kMaxScatter, inquiry.options.tolerance);
}

// Returns the largest difference (N), or 0 if the runs differ only by noise. Noise that a standing
// wheel did not show, such as noise in the shear, is added to the measurement.
double BeyondNoise(const Deviation& deviation, Inquiry& inquiry) {
  if (deviation.LooksRandom()) {
    inquiry.noise = std::max(inquiry.noise, deviation.EquivalentNoise());
    return 0;
  }
  return inquiry.IsWithinNoise(deviation) ? 0 : deviation.largest();
}

// A soil with no memory repeats itself on the same ground, and one with ruts does on new ground.
absl::Status RepeatWithoutSetUp(Inquiry& inquiry) {
  const double allowed = std::max(inquiry.options.tolerance, kRounding) * inquiry.load;
  GaitRun last = inquiry.forward;
  double least = kInfinity;
  for (const bool same_ground : {false, true}) {
    RODASOLO_ASSIGN_OR_RETURN(
        GaitRun again,
        RunGaits(inquiry.bench, inquiry.options, inquiry.sinkage, {.same_ground = same_ground}));
    Deviation deviation(inquiry.load, /*with_torques=*/false);
    for (size_t i = 0; i < again.trace.size(); ++i) deviation.Add(last.trace[i], again.trace[i]);
    // On new ground, a wheel meets another part of a grid.
    const bool is_ripple = !same_ground && deviation.EquivalentNoise() < 2 * inquiry.Ripple();
    const double most = is_ripple ? 0 : BeyondNoise(deviation, inquiry);
    // Later probes are each on new ground too.
    if (!same_ground) AllowFor(most, inquiry);
    least = std::min(least, most);
    last = std::move(again);
    if (least > allowed) continue;
    if (same_ground) {
      inquiry.varies_by_place = true;
      inquiry.report.Note(Topic::kRepeats,
                          "The same motion gets the same answers in one place, but others in "
                          "another. With no SetUp, each probe needs new ground.",
                          "Offer SetUp, so that every probe can be made in one place.");
    } else {
      inquiry.report.Pass(
          Topic::kRepeats,
          absl::StrCat(
              "The same motion on new ground gets the same answers",
              most == 0 && deviation.largest() > allowed ? ", within its ripple and noise." : "."));
    }
    return absl::OkStatus();
  }
  inquiry.report.Fault(
      Topic::kRepeats,
      absl::StrCat(
          "The same motion gets other answers, on new ground and on the same: they change ",
          By(least, inquiry), "."),
      absl::StrCat(
          "Look for random numbers, the wall clock, and state that all wheels share. If it "
          "has memory, offer SetUp and clear it there.",
          IfNoisy(inquiry)));
  return absl::OkStatus();
}

// Whether the first wheel no longer bears where it did in the search for the sinkage.
bool LostItsFooting(const Inquiry& inquiry) {
  const GaitRun& run = inquiry.forward;
  return std::ranges::none_of(
      std::span(run.trace).first(run.first_moving),
      [&](const Sample& each) { return each[0].force.norm() > 0.02 * inquiry.load; });
}

}  // namespace

bool Inquiry::IsWithinNoise(const Deviation& deviation) const {
  if (deviation.largest() <= options.tolerance * load) return true;
  // The noise was measured on some wheels, and may be greater on others.
  return deviation.EquivalentNoise() <= (deviation.LooksRandom() ? 4 : 2) * noise;
}

absl::StatusOr<Deviation> ReplayPart(Inquiry& inquiry, size_t begin, size_t end) {
  const Trace& first = inquiry.forward.trace;
  Deviation deviation(inquiry.load);
  for (size_t i = begin; i < end; ++i) {
    RODASOLO_ASSIGN_OR_RETURN(const Sample again, inquiry.bench.Replay(first[i], i));
    deviation.Add(first[i], again);
  }
  return deviation;
}

absl::Status CheckRepeats(Inquiry& inquiry) {
  Bench& bench = inquiry.bench;
  Report& report = inquiry.report;
  RODASOLO_ASSIGN_OR_RETURN(inquiry.forward, RunGaits(bench, inquiry.options, inquiry.sinkage));
  if (!bench.resets() && LostItsFooting(inquiry)) {
    report.Note(Topic::kRepeats,
                "It no longer bears a new wheel on new ground as it bore the first, and cannot be "
                "reset.",
                "Offer SetUp, and clear its memory there.");
    inquiry.halted = true;
    return absl::OkStatus();
  }
  if (!bench.resets()) return RepeatWithoutSetUp(inquiry);

  const SoilMemory memory = bench.traits().memory;
  const bool stateless = memory == SoilMemory::kStateless;
  RODASOLO_RETURN_IF_ERROR(bench.Begin());
  RODASOLO_ASSIGN_OR_RETURN(const Deviation replayed,
                            ReplayPart(inquiry, 0, inquiry.forward.trace.size()));
  Changes changes(inquiry.load);
  if (memory != SoilMemory::kForwardOnly) {
    RODASOLO_ASSIGN_OR_RETURN(changes, WithDetours(inquiry));
  }
  // In newtons. The long runs come first, since only they can show noise for what it is.
  const double fresh = LostItsFooting(inquiry) ? std::max(replayed.largest(), inquiry.load)
                                               : BeyondNoise(replayed, inquiry);
  const double after_detour = BeyondNoise(changes.after_detour, inquiry);
  const double identical =
      inquiry.IsWithinNoise(changes.identical) ? 0 : changes.identical.largest();
  const double allowed = inquiry.options.tolerance * inquiry.load;
  // Only what differs from one set-up to the next disturbs the later checks.
  AllowFor(fresh, inquiry);

  if (stateless && inquiry.IsWithinNoise(changes.identical_at_rest) &&
      std::max({fresh, identical, after_detour}) > allowed) {
    report.Fault(
        Topic::kRepeats,
        absl::StrCat("It declares that it is stateless, but has memory: what came before a "
                     "query changes its answer ",
                     By(std::max({fresh, identical, after_detour}), inquiry), "."),
        "Declare it forward_only (or rollback), and clear its memory in SetUp.");
  } else if (identical > allowed) {
    report.Fault(Topic::kRepeats,
                 absl::StrCat("An identical query gets another answer: it changes ",
                              By(identical, inquiry), "."),
                 absl::StrCat("Look for random numbers and the wall clock. If every query advances "
                              "its state, declare it forward_only.",
                              fresh > allowed ? IfNoisy(inquiry) : ""));
  } else if (fresh > allowed) {
    report.Fault(
        Topic::kRepeats,
        absl::StrCat("After a fresh set-up, the same queries get other answers: they change ",
                     By(fresh, inquiry), "."),
        absl::StrCat("Clear all its memory in SetUp, and seed any random numbers there.",
                     inquiry.halted ? "" : IfNoisy(inquiry)));
  } else if (after_detour > allowed) {
    report.Fault(
        Topic::kRepeats,
        absl::StrCat("It declares rollback, but an attempt that was replaced leaves a trace: "
                     "later answers change ",
                     By(after_detour, inquiry), "."),
        "Work each attempt out from the committed state, and commit the last one only when "
        "a later step or substep comes. Or declare it forward_only.");
  } else {
    const std::array ways = {"on an identical query, after a fresh set-up, and with another past",
                             "on an identical query, after a fresh set-up, and on a new attempt",
                             "after a fresh set-up"};
    const double most =
        std::max({replayed.largest(), changes.identical.largest(), changes.after_detour.largest()});
    std::string within;
    if (most > 0)
      within = ", within " + (most > allowed ? "its noise" : Percent(most / inquiry.load));
    report.Pass(Topic::kRepeats,
                absl::StrCat("The same ", ways[static_cast<size_t>(memory)], within, "."));
  }
  return absl::OkStatus();
}

}  // namespace rodasolo::check
