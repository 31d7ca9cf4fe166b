// Compares a drive at 60 Hz with a reference: the same with `coupling: explicit` at 1 kHz or finer.
#include <numeric>

#include "absl/strings/str_format.h"
#include "tools/check/checks/drive_run.h"

namespace rodasolo::check {
namespace {

constexpr int kFirstReferenceRate = 1000;  // Hz. Each further one is twice the last.
constexpr int kMaxReferenceRate = 16000;   // Hz.

// The fractions of the limits, and of the allowance for noise, that a comparison may use.
struct Strictness {
  double limits = 1;
  double noise = 1;
};
constexpr Strictness kConverged = {0.5, 1};  // Between two references.
// The advice must still pass on a rerun, so it may not depend on favourable noise.
constexpr Strictness kRepeatable = {0.8, 0.3};

// A value may differ by `share` of the reference's, or by `floor` if that is more.
struct Limit {
  double share;
  double floor;
};
constexpr Limit kSinkageLimit = {0.03, 0.001};  // The floor is in wheel radii.
constexpr Limit kTorqueLimit = {0.03, 0.002};   // The floor is of load × radius.
constexpr Limit kDistanceLimit = {0.02, 0.01};  // The floor is of the rim's travel.

// The largest ratio of a difference from the reference to its limit. Up to 1 passes.
double Excess(const DriveResult& run, const DriveResult& reference, const CheckContext& context,
              Strictness strictness = {}) {
  if (!run.stable || !reference.stable) return kInfinity;
  // The measured second has 60 steps, which the window weighs as 40, for each of two wheels. So
  // four standard errors of a mean force are 0.45 times the noise of one answer.
  const double per_noise = 0.45 * strictness.noise;
  const double uncertainty = per_noise * context.noise + context.margin;
  // The noise along the ground adds to the torque whatever the torque's size.
  const double torque_noise = std::min(context.noise, context.direction_variation);
  const auto excess = [&](double value, double expected, double drift, Limit limit, double unit,
                          double more = 0) {
    const double allowed = std::max(limit.share * std::abs(expected), limit.floor * unit);
    // Drift in the reference widens the limit, but only up to a bound.
    const double uncertain =
        std::min(drift, 2 * allowed) + uncertainty * std::abs(expected) + more * unit;
    return std::abs(value - expected) / (strictness.limits * allowed + uncertain);
  };
  const double r = context.options.radius;
  const SteadyState& got = run.steady;
  const SteadyState& expected = reference.steady;
  const SteadyState& drift = reference.drift;
  return std::max({excess(got.sinkage[0], expected.sinkage[0], drift.sinkage[0], kSinkageLimit, r),
                   excess(got.sinkage[1], expected.sinkage[1], drift.sinkage[1], kSinkageLimit, r),
                   excess(got.torque, expected.torque, drift.torque, kTorqueLimit, context.load * r,
                          per_noise * torque_noise),
                   excess(got.distance, expected.distance, drift.distance, kDistanceLimit,
                          reference.rim_distance)});
}

std::string NewtonMetres(double torque) { return Digits(torque) + " N·m"; }

// "5.1 mm (+1.2%)". A reference under `floor` is shown in place of a percentage.
std::string FormatDifference(std::string (*format)(double), double value, double expected,
                             double floor) {
  const auto shown = [&](double number) {
    return format(std::abs(number) < 1e-3 * floor ? 0 : number);
  };
  if (std::abs(expected) < floor)
    return absl::StrCat(shown(value), " (against ", shown(expected), ")");
  const double percent = std::round(1000 * (value / expected - 1)) / 10;
  return absl::StrFormat("%s (%+.1f%%)", shown(value), percent + 0.0);  // The sum turns -0 into 0.
}

std::string QueriesPerStep(const DriveResult& run) {
  const std::string count = Digits(run.queries_per_step);
  return absl::StrCat(count, count == "1" ? " query" : " queries", " a step");
}

// s; the shortest three-digit `max_dt` that splits a step into `substeps` and no more.
double MaxDtFor(int substeps) {
  const double exact = 1 / (kRate * substeps);
  const double digit = std::pow(10.0, std::floor(std::log10(exact)) - 2);
  return std::ceil(exact / digit) * digit;
}

class DriveCheck {
 public:
  explicit DriveCheck(CheckContext& context)
      : context_(context),
        substeps_(static_cast<int>(
            std::clamp<double>(context.prober.parts(), context.options.substeps, 1e9))) {}

  absl::Status Run() {
    int rate = FirstUsefulRate();
    if (rate > kMaxReferenceRate) {
      return NoteNoReference(
          kMaxReferenceRate < kRate * context_.prober.parts()
              ? "its `max_dt` is shorter than the finest reference's step"
              : "it is too stiff for explicit coupling at any rate that is tried");
    }
    if (!HasTimeFor(kRate * substeps_ + rate)) return NoteOutOfTime("The drive was not run");
    RODASOLO_ASSIGN_OR_RETURN(drive_, RunDrive(context_, {.substeps = context_.options.substeps}));

    // Two different methods that agree confirm each other. A miss needs a converged reference.
    for (DriveResult coarser; rate <= kMaxReferenceRate; rate *= 2) {
      if (!HasTimeFor(rate)) return NoteOutOfTime("No reference was confirmed for the drive");
      RODASOLO_RETURN_IF_ERROR(RunReference(rate));
      if (Excess(drive_, reference_, context_) <= 1) {
        context_.report.Pass(Topic::kDrive, Comparison());
        return absl::OkStatus();
      }
      if (Excess(coarser, reference_, context_, kConverged) <= 1) return AdviseOnMiss();
      coarser = reference_;
    }
    return NoteNoReference(absl::StrCat("explicit coupling is unstable or has not converged at ",
                                        kMaxReferenceRate / 1000, " kHz"));
  }

 private:
  // Hz. A rate under the soil's `max_dt` would be split anyway. And explicit steps of length h are
  // unstable unless ω·h < 2, where ω² = g / sinkage for a linear soil.
  int FirstUsefulRate() const {
    const double omega = std::sqrt(context_.options.gravity / context_.sinkage);
    const double max_dt = context_.prober.traits().max_dt.value_or(kInfinity);
    int rate = kFirstReferenceRate;
    while (rate <= kMaxReferenceRate && (rate < omega || rate * max_dt < 1 - 1e-9)) rate *= 2;
    return rate;
  }

  // Whether a drive of that many queries for each simulated second would end within the limit.
  bool HasTimeFor(double queries_per_second) {
    const std::vector<double>& latencies = context_.prober.latencies();
    const double spent = context_.options.clock() - start_;
    // A solver that takes its own small steps answers a short query sooner than a probe's.
    const int asked = context_.prober.queries() - queries_at_start_;
    const double latency = reference_rate_ > 0
                               ? spent / asked
                               : std::accumulate(latencies.begin(), latencies.end(), 0.0) /
                                     static_cast<double>(latencies.size());
    time_needed_ = spent + queries_per_second * DriveDuration(context_.options) * latency;
    return time_needed_ < context_.options.max_drive_time;
  }

  absl::Status RunReference(double rate) {
    const absl::StatusOr<DriveResult> run =
        RunDrive(context_, {.rate = rate, .explicit_coupling = true});
    if (!run.ok() && IsFatal(run.status())) return run.status();
    // A run that goes unstable may ask for states that the soil need not answer.
    reference_ = run.value_or(DriveResult{});
    reference_rate_ = rate;
    return absl::OkStatus();
  }

  // Doubles the substeps until the drive passes, or they are shorter than the reference's steps.
  absl::Status AdviseOnMiss() {
    const std::string text = absl::StrCat("A simulation on it is not accurate. ", Comparison());
    int tried = substeps_;
    while (kRate * tried < 2 * reference_rate_) {
      tried *= 2;
      if (!HasTimeFor(kRate * tried)) {
        context_.report.Fault(
            Topic::kDrive, text,
            "Raise --max-drive-time, and the check finds the `max_dt` to declare.");
        return absl::OkStatus();
      }
      RODASOLO_ASSIGN_OR_RETURN(const DriveResult finer, RunDrive(context_, {.substeps = tried}));
      const bool finest = kRate * tried >= 2 * reference_rate_;
      if (Excess(finer, reference_, context_, finest ? Strictness{} : kRepeatable) > 1) continue;
      context_.report.Fault(
          Topic::kDrive, text,
          absl::StrCat("Declare a `max_dt` of ", Digits(MaxDtFor(tried)),
                       " s. Or give each scenario `solver: {substeps: ", tried,
                       "}`, and this check --substeps ", tried, ". The drive then passes, with ",
                       QueriesPerStep(finer), "."));
      return absl::OkStatus();
    }
    context_.report.Note(
        Topic::kDrive,
        absl::StrCat(text, " It still differs with ", tried,
                     " substeps, so the step is not the cause: a guard may be changing its "
                     "answers, or the drive may have no single steady state."));
    return absl::OkStatus();
  }

  std::string Comparison() const {
    const std::string start =
        absl::StrCat("At 60 Hz, with ", QueriesPerStep(drive_), ", a ",
                     Digits(kWheels * context_.load / context_.options.gravity), " kg rover ");
    const std::string reference =
        absl::StrCat("`coupling: explicit` at ", Digits(reference_rate_ / 1000), " kHz");
    if (!drive_.stable) {
      return absl::StrCat(start, "does not reach the steady drive that it does with ", reference,
                          ".");
    }
    const SteadyState& got = drive_.steady;
    const SteadyState& expected = reference_.steady;
    const double r = context_.options.radius;
    const auto sinkage = [&](int axle) {
      return FormatDifference(Metres, got.sinkage[axle], expected.sinkage[axle],
                              kSinkageLimit.floor * r);
    };
    return absl::StrCat(start, "sinks ", sinkage(0), " in front and ", sinkage(1),
                        " behind, needs ",
                        FormatDifference(NewtonMetres, got.torque, expected.torque,
                                         kTorqueLimit.floor * context_.load * r),
                        " a wheel, and covers ",
                        FormatDifference(Metres, got.distance, expected.distance,
                                         kDistanceLimit.floor * reference_.rim_distance),
                        ". The reference is ", reference, ".");
  }

  absl::Status NoteNoReference(const std::string& reason) {
    context_.report.Note(Topic::kDrive,
                         "There is no reference to compare a drive with: " + reason + ".");
    return absl::OkStatus();
  }

  absl::Status NoteOutOfTime(const char* outcome) {
    context_.report.Note(
        Topic::kDrive,
        absl::StrCat(outcome, ": it could take ", Seconds(time_needed_), ", and the limit is ",
                     Seconds(context_.options.max_drive_time), "."),
        "Raise --max-drive-time.");
    return absl::OkStatus();
  }

  CheckContext& context_;
  const int substeps_;  // The fewest that a step of the drive is split into.
  const double start_ = context_.options.clock();
  const int queries_at_start_ = context_.prober.queries();
  double time_needed_ = 0;  // s; the last estimate.
  DriveResult drive_;
  DriveResult reference_;  // The finest so far.
  double reference_rate_ = 0;
};

}  // namespace

absl::Status CheckDrive(CheckContext& context) {
  Report& report = context.report;
  if (report.Count(Verdict::kFault) > 0) return absl::OkStatus();
  if (context.prober.traits().holds_suspension) {
    report.Pass(Topic::kDrive,
                "None is needed: it holds the suspension, so its forces are applied as they come.");
  } else if (context.rigid) {
    report.Pass(Topic::kDrive, "None is needed: its rigid surfaces are solved as constraints.");
  } else if (!context.has_traction) {
    report.Pass(Topic::kDrive, "None is possible, since it gives no traction.");
  } else if (!context.prober.HasPlaneGround()) {
    report.Note(Topic::kDrive,
                "The drive was not run: it needs a plane, and this ground is uneven.",
                "Name a flat part of the ground with --at.");
  } else if (const absl::Status status = DriveCheck(context).Run(); !status.ok()) {
    if (IsFatal(status)) return status;
    report.Fault(Topic::kDrive,
                 absl::StrCat("Under a rover that drives, it ", status.message(), "."),
                 "Answer for every wheel state and every `dt` up to its `max_dt`. A simulation "
                 "would stop here.");
  }
  return absl::OkStatus();
}

}  // namespace rodasolo::check
