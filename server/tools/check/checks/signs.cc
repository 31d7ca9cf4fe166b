// The forces along the ground must oppose the sliding and the rolling, forward and backward.
#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

constexpr double kMinSigned = 0.005;  // Fraction of the normal force; a smaller force has no sign.
constexpr double kMinDriving = 0.02;  // Of the normal force; less traction drives no rover.

// Fractions of the normal force, positive if they have the right sign.
struct Opposition {
  double forward = 0;
  double backward = 0;
};

using Metric = std::function<double(const SlipRun&)>;

struct SignMessages {
  const char* right;
  const char* none;
  const char* wrong;  // Followed by a fraction of the load.
  const char* fix;
  const char* one_way_fix;
};

void ReportSign(Topic topic, const Opposition& signs, const SignMessages& words,
                CheckContext& context) {
  const double threshold = kMinSigned + context.Uncertainty();
  const bool forward = signs.forward < -threshold;
  const bool backward = signs.backward < -threshold;
  const double worst = -std::min(signs.forward, signs.backward);
  if (forward || backward) {
    const std::array ways = topic == Topic::kSide ? std::array{" to the right", " to the left"}
                                                  : std::array{" in reverse", " going forward"};
    context.report.Fault(
        topic,
        absl::StrCat("It has the wrong sign", forward && backward ? "" : ways[forward], ": ",
                     words.wrong, " ", Percent(worst), " of its load."),
        forward && backward ? words.fix : words.one_way_fix);
  } else if (signs.forward > threshold || signs.backward > threshold) {
    context.report.Pass(topic, words.right);
  } else if (signs.forward + signs.backward > 2 * kMinDriving) {
    context.report.Pass(
        topic, absl::StrCat(words.right, " The force is small beside its ripple and noise."));
  } else if (topic == Topic::kResistance) {
    context.report.Pass(topic, words.none);
  } else {
    context.report.Note(topic, words.none);
  }
}

}  // namespace

absl::Status CheckSigns(CheckContext& context) {
  if (context.follows_spin) return absl::OkStatus();
  RODASOLO_ASSIGN_OR_RETURN(const SlipRun backward,
                            RunSlipProbe(context.prober, context.sinkage, {}, -1));
  const auto both_ways = [&](const Metric& metric) {
    return Opposition{metric(context.forward), -metric(backward)};
  };
  // Over the wheel's normal force.
  const auto share = [&](const SlipRun& run, SlipCase slip_case, double force) {
    return context.IsLoaded(run.Force(slip_case)) ? force / run.Force(slip_case).z() : 0;
  };
  const bool throttled = context.prober.traits().holds_suspension;

  // The pull itself may be negative while a wheel drives, as it is in deep snow.
  const Metric traction = [&](const SlipRun& run) {
    return share(run, kDriving, run.Force(kDriving).x()) -
           share(run, kSkidding, run.Force(kSkidding).x());
  };
  context.has_traction = traction(context.forward) > kMinDriving;
  ReportSign(
      Topic::kTraction, both_ways(traction),
      {.right = throttled ? "It follows the throttle." : "It opposes the rim's sliding.",
       .none = "There is none, so a rover could neither drive nor brake on it.",
       .wrong = "a wheel that drives is pulled along less than one that brakes, by",
       .fix = throttled ? "A positive `throttle` pushes along the heading, axle × normal."
                        : "A rim that is faster than the hub pushes the wheel along its "
                          "heading, axle × normal. Rolling forward is positive about the axle, "
                          "so the rim's lowest point moves at hub speed - spin × radius.",
       .one_way_fix = "Divide the slip by max(|rim speed|, |hub speed|), with the absolute "
                      "values, so that it keeps the sign of their difference."},
      context);

  const Metric side = [&](const SlipRun& run) {
    return -share(run, kDrifting, run.Force(kDrifting).y());
  };
  ReportSign(Topic::kSide, both_ways(side),
             {.right = "It opposes a sideways slide.",
              .none = "There is none, so a rover could neither steer nor hold a side slope on it.",
              .wrong = "a wheel that slides sideways is pushed further, with",
              .fix = "Push against the side speed. The side is normal × heading, to the left.",
              .one_way_fix = "Give it the sign opposite to the side speed's, in reverse too."},
             context);

  const Vec3 standing = context.forward.Force(kRolling, Phase::kStanding);
  if (context.IsLoaded(standing) &&
      standing.head<2>().norm() > (0.02 + context.Uncertainty()) * standing.z()) {
    context.report.Note(
        std::abs(standing.y()) > std::abs(standing.x()) ? Topic::kSide : Topic::kResistance,
        absl::StrCat("A wheel that stands on level ground is pushed along it, with ",
                     Percent(standing.head<2>().norm() / standing.z()),
                     " of its load, so a parked rover would drift."),
        "Fade the forces along the ground to nothing as the wheel comes to rest.");
  }

  CheckTorque(context);
  if (context.report.HasFault(Topic::kTraction) || context.report.HasFault(Topic::kTorque)) {
    return absl::OkStatus();
  }
  // It may act as a force or as a torque. A wheel that cannot spin feels only the force.
  const Metric resistance = [&](const SlipRun& run) {
    const double at_rim = throttled ? 0 : run.Torque(kRolling).y() / context.options.radius;
    return -share(run, kRolling, run.Force(kRolling).x() + at_rim);
  };
  ReportSign(Topic::kResistance, both_ways(resistance),
             {.right = "It opposes the rolling.",
              .none = "There is none: a wheel rolls freely.",
              .wrong = "a wheel that rolls without slip is pushed onward, with",
              .fix = "Resistance acts against the hub's speed: subtract it from the pull.",
              .one_way_fix = "Multiply it by the sign of the hub's speed, smoothed near rest."},
             context);
  if (context.report.HasFault(Topic::kSide) || context.report.HasFault(Topic::kResistance)) {
    return absl::OkStatus();
  }
  return CheckEnergy(context, backward);
}

}  // namespace rodasolo::check
