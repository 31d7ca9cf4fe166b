// The forces along the ground must oppose the sliding and the rolling, forward and backward.
#include <algorithm>
#include <cmath>

#include "tools/check/inquiry.h"

namespace rodasolo::check {
namespace {

constexpr double kMinSigned = 0.005;  // Of the normal force; a smaller force has no sign.
constexpr double kMinDriving = 0.02;  // Of the normal force; less traction drives no rover.

// Shares of the normal force that are positive where they have the right sign.
struct Opposition {
  double forward = 0;
  double backward = 0;
};

using Measure = std::function<double(const GaitRun&)>;

struct SignWords {
  const char* right;
  const char* none;
  const char* wrong;  // Followed by a share of the load.
  const char* fix;
  const char* one_way_fix;
};

void JudgeSign(Topic topic, const Opposition& seen, const SignWords& words, Inquiry& inquiry) {
  const double least = kMinSigned + inquiry.Blur();
  const bool forward = seen.forward < -least;
  const bool backward = seen.backward < -least;
  const double worst = -std::min(seen.forward, seen.backward);
  if (forward || backward) {
    const std::array ways = topic == Topic::kSide ? std::array{" to the right", " to the left"}
                                                  : std::array{" in reverse", " going forward"};
    inquiry.report.Fault(
        topic,
        absl::StrCat("It has the wrong sign", forward && backward ? "" : ways[forward], ": ",
                     words.wrong, " ", Percent(worst), " of its load."),
        forward && backward ? words.fix : words.one_way_fix);
  } else if (seen.forward > least || seen.backward > least) {
    inquiry.report.Pass(topic, words.right);
  } else if (seen.forward + seen.backward > 2 * kMinDriving) {
    inquiry.report.Pass(
        topic, absl::StrCat(words.right, " The force is small beside its ripple and noise."));
  } else if (topic == Topic::kResistance) {
    inquiry.report.Pass(topic, words.none);
  } else {
    inquiry.report.Note(topic, words.none);
  }
}

}  // namespace

absl::Status CheckSigns(Inquiry& inquiry) {
  if (inquiry.follows_spin) return absl::OkStatus();
  RODASOLO_ASSIGN_OR_RETURN(const GaitRun backward,
                            RunGaits(inquiry.bench, inquiry.options, inquiry.sinkage, {}, -1));
  const auto both_ways = [&](const Measure& measure) {
    return Opposition{measure(inquiry.forward), -measure(backward)};
  };
  // Over the wheel's normal force.
  const auto share = [&](const GaitRun& run, Gait gait, double force) {
    return inquiry.Bears(run.Force(gait)) ? force / run.Force(gait).z() : 0;
  };
  const bool throttled = inquiry.bench.traits().holds_suspension;

  // The pull itself may be negative while a wheel drives, as it is in deep snow.
  const Measure traction = [&](const GaitRun& run) {
    return share(run, kDriving, run.Force(kDriving).x()) -
           share(run, kSkidding, run.Force(kSkidding).x());
  };
  inquiry.has_traction = traction(inquiry.forward) > kMinDriving;
  JudgeSign(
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
      inquiry);

  const Measure side = [&](const GaitRun& run) {
    return -share(run, kDrifting, run.Force(kDrifting).y());
  };
  JudgeSign(Topic::kSide, both_ways(side),
            {.right = "It opposes a sideways slide.",
             .none = "There is none, so a rover could neither steer nor hold a side slope on it.",
             .wrong = "a wheel that slides sideways is pushed further, with",
             .fix = "Push against the side speed. The side is normal × heading, to the left.",
             .one_way_fix = "Give it the sign opposite to the side speed's, in reverse too."},
            inquiry);

  const Vec3 standing = inquiry.forward.Force(kRolling, Phase::kStanding);
  if (inquiry.Bears(standing) &&
      standing.head<2>().norm() > (0.02 + inquiry.Blur()) * standing.z()) {
    inquiry.report.Note(
        std::abs(standing.y()) > std::abs(standing.x()) ? Topic::kSide : Topic::kResistance,
        absl::StrCat("A wheel that stands on level ground is pushed along it, with ",
                     Percent(standing.head<2>().norm() / standing.z()),
                     " of its load, so a parked rover would drift."),
        "Fade the forces along the ground to nothing as the wheel comes to rest.");
  }

  CheckTorque(inquiry);
  if (inquiry.report.HasFault(Topic::kTraction) || inquiry.report.HasFault(Topic::kTorque)) {
    return absl::OkStatus();
  }
  // It may act as a force or as a torque. A wheel that cannot spin feels only the force.
  const Measure resistance = [&](const GaitRun& run) {
    const double at_rim = throttled ? 0 : run.Torque(kRolling).y() / inquiry.options.radius;
    return -share(run, kRolling, run.Force(kRolling).x() + at_rim);
  };
  JudgeSign(Topic::kResistance, both_ways(resistance),
            {.right = "It opposes the rolling.",
             .none = "There is none: a wheel rolls freely.",
             .wrong = "a wheel that rolls without slip is pushed onward, with",
             .fix = "Resistance acts against the hub's speed: subtract it from the pull.",
             .one_way_fix = "Multiply it by the sign of the hub's speed, smoothed near rest."},
            inquiry);
  if (inquiry.report.HasFault(Topic::kSide) || inquiry.report.HasFault(Topic::kResistance)) {
    return absl::OkStatus();
  }
  return CheckEnergy(inquiry, backward);
}

}  // namespace rodasolo::check
