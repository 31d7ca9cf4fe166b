// A wheel's speed is nudged along one axis, and the next answer is set against what the last one's
// slopes foretold.
#include <algorithm>
#include <cmath>

#include "tools/check/inquiry.h"

namespace rodasolo::check {
namespace {

constexpr double kMaxError = 4;  // Times, either way.
// Along the ground, a soil may well declare the steepest slope that it has anywhere.
constexpr double kMaxShearExcess = 30;
constexpr int kRollingSteps = 15;

struct Nudge {
  Axis axis;
  int wheel;
  size_t index = 0;  // Of the first query that has it.
};

// N·s/m over one query: the damping, plus the stiffness times dt.
struct Slope {
  double declared = 0;
  double real = 0;
  double blur = 0;  // What noise could add to the real one.
};

// Of the load: how far one answer may be from the mean. Only the rolling wheels meet the ripple.
double AnswerError(const Inquiry& inquiry, bool rolls) {
  return inquiry.margin + 5 * std::hypot(inquiry.noise, rolls ? inquiry.Ripple() : 0);
}

Slope SlopeAt(const Nudge& nudge, const Inquiry& inquiry) {
  const auto at = [&](size_t back) -> const Reading& {
    return inquiry.bench.trace()[nudge.index - back][nudge.wheel];
  };
  const int axis = nudge.axis;
  const double dt = inquiry.bench.dt();
  const double change = at(0).speeds[axis] - at(1).speeds[axis];
  double foretold = at(1).ForcesAt(at(0).speeds, dt)[axis] - at(1).ForcesAt(at(1).speeds, dt)[axis];
  // A nudge may lift a wheel clear of stiff soil, whose force can fall no further than to zero.
  if (axis == kNormalAxis && at(0).force.isZero(0))
    foretold = std::max(foretold, -at(1).Forces()[axis]);
  // Less the drift that the force already had.
  const double drift = at(1).Forces()[axis] - at(2).Forces()[axis];
  const double real = at(0).Forces()[axis] - at(1).Forces()[axis] - drift;
  const double blur =
      std::abs(drift) + (1e-4 + 2 * AnswerError(inquiry, axis != kNormalAxis)) * inquiry.load;
  return {-foretold / change, -real / change, blur / std::abs(change)};
}

absl::StatusOr<std::vector<Nudge>> RunNudges(Inquiry& inquiry) {
  Bench& bench = inquiry.bench;
  RODASOLO_RETURN_IF_ERROR(bench.Begin());
  RODASOLO_RETURN_IF_ERROR(LowerWheels(bench, inquiry.sinkage));
  const double z = inquiry.sinkage;
  const double v = GaitSpeed(inquiry.options);
  const double depth_share = std::clamp(20 * AnswerError(inquiry, false), 0.01, 0.3);
  const double share = std::clamp(20 * AnswerError(inquiry, true), 0.01, 0.3);
  std::array<Move, kWheels> moves = {{{z}, {z}, {z, v, v}, {z, v, v}}};
  for (int i = 0; i < kRollingSteps; ++i) RODASOLO_RETURN_IF_ERROR(bench.Step(moves));

  // A plastic soil is soft on the way in and stiff on the way out, and may declare either.
  const size_t index = bench.trace().size();
  moves[0].sinkage += depth_share * z;
  moves[1].sinkage -= depth_share * z;
  moves[2].rim += share * v;
  moves[3].side += share * v;
  RODASOLO_RETURN_IF_ERROR(bench.Step(moves, /*one_query=*/true));

  moves[3].side = 0;
  for (int i = 0; i < 5; ++i) RODASOLO_RETURN_IF_ERROR(bench.Step(moves));
  moves[3].hub = moves[3].rim = (1 + share) * v;
  RODASOLO_RETURN_IF_ERROR(bench.Step(moves, /*one_query=*/true));
  return std::vector<Nudge>{{kNormalAxis, 0, index},
                            {kNormalAxis, 1, index},
                            {kTractionAxis, 2, index},
                            {kSideAxis, 3, index},
                            {kResistanceAxis, 3, bench.trace().size() - 1}};
}

// Gives whether they are sound. One nudge that agrees is enough.
bool JudgeAxis(int axis, const std::vector<Slope>& slopes, Inquiry& inquiry) {
  const double excess = axis == kNormalAxis ? kMaxError : kMaxShearExcess;
  const auto too_low = [](const Slope& s) { return s.real - s.blur > kMaxError * s.declared; };
  const auto too_high = [&](const Slope& s) {
    return s.declared > excess * (std::abs(s.real) + s.blur);
  };
  const bool low = std::ranges::all_of(slopes, too_low);
  if (slopes.empty() || (!low && !std::ranges::all_of(slopes, too_high))) return true;

  // The normal's is shown as a stiffness, as its author will think of it.
  const bool normal = axis == kNormalAxis;
  const auto shown = [&](double slope) {
    return normal ? Digits(slope / inquiry.bench.dt()) + " N/m" : Digits(slope) + " N·s/m";
  };
  inquiry.report.Fault(
      Topic::kSlopes,
      absl::StrCat("`response.", std::array{"normal", "traction", "resistance", "side"}[axis],
                   "` is far too ", low ? "soft" : "stiff", ": ",
                   normal ? "stiffness + damping / dt" : "damping + stiffness × dt", " is ",
                   shown(slopes[0].declared), ", but its force really changes by ",
                   shown(slopes[0].real), ". A rover would ",
                   low ? "shake." : "respond too slowly."),
      "Declare how the force changes at this state, in N/m and N·s/m. Or leave both slopes out, "
      "and the body side derives them.");
  return false;
}

}  // namespace

absl::Status CheckSlopes(Inquiry& inquiry) {
  const bool declares = std::ranges::any_of(inquiry.forward.trace.back(), [](const Reading& each) {
    return each.Declares(kNormalAxis) || each.Declares(kTractionAxis) ||
           each.Declares(kResistanceAxis) || each.Declares(kSideAxis);
  });
  if (!declares) {
    inquiry.report.Pass(Topic::kSlopes, "It declares none, and need not.");
    return absl::OkStatus();
  }
  // A force that is wrong cannot match its slope.
  const auto faulty = [&](Topic topic) { return inquiry.report.HasFault(topic); };
  if (inquiry.follows_spin ||
      std::ranges::any_of(std::array{Topic::kTraction, Topic::kTorque, Topic::kResistance,
                                     Topic::kSide, Topic::kEnergy},
                          faulty)) {
    return absl::OkStatus();
  }
  RODASOLO_ASSIGN_OR_RETURN(const std::vector<Nudge> nudges, RunNudges(inquiry));
  bool sound = true;
  for (int axis = 0; axis < 4; ++axis) {
    std::vector<Slope> slopes;
    for (const Nudge& nudge : nudges) {
      if (nudge.axis == axis &&
          inquiry.bench.trace()[nudge.index - 1][nudge.wheel].Declares(axis)) {
        slopes.push_back(SlopeAt(nudge, inquiry));
      }
    }
    sound = JudgeAxis(axis, slopes, inquiry) && sound;
  }
  if (sound) inquiry.report.Pass(Topic::kSlopes, "Those that it declares are near its real ones.");
  return absl::OkStatus();
}

}  // namespace rodasolo::check
