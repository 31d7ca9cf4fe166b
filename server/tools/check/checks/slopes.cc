// Perturbs a wheel's speed along one axis, and compares the change in force with the change that
// the declared slopes predict.
#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

constexpr double kMaxError = 4;  // A factor, up or down.
// Along the ground, a soil may well declare the steepest slope that it has anywhere.
constexpr double kMaxShearExcess = 30;
constexpr int kRollingSteps = 15;

struct Perturbation {
  Axis axis;
  int wheel;
  size_t index = 0;  // Of the first query that has it.
};

// N·s/m over one query: the damping, plus the stiffness times dt.
struct Slope {
  double declared = 0;
  double real = 0;
  double error = 0;  // What noise could add to the real one.
};

// Fraction of the load: how far one answer may be from the mean. Only the rolling wheels meet the
// ripple.
double AnswerError(const CheckContext& context, bool rolls) {
  return context.margin + 5 * std::hypot(context.noise, rolls ? context.Ripple() : 0);
}

Slope SlopeAt(const Perturbation& change, const CheckContext& context) {
  const auto at = [&](size_t back) -> const WheelResult& {
    return context.prober.trace()[change.index - back][change.wheel];
  };
  const int axis = change.axis;
  const double dt = context.prober.dt();
  const double du = at(0).speeds[axis] - at(1).speeds[axis];
  double predicted =
      at(1).ForcesAt(at(0).speeds, dt)[axis] - at(1).ForcesAt(at(1).speeds, dt)[axis];
  // A perturbation may lift a wheel clear of stiff soil, whose force cannot fall below zero.
  if (axis == kNormalAxis && at(0).force.isZero(0))
    predicted = std::max(predicted, -at(1).Forces()[axis]);
  // Subtract the drift that the force already had.
  const double drift = at(1).Forces()[axis] - at(2).Forces()[axis];
  const double real = at(0).Forces()[axis] - at(1).Forces()[axis] - drift;
  const double error =
      std::abs(drift) + (1e-4 + 2 * AnswerError(context, axis != kNormalAxis)) * context.load;
  return {-predicted / du, -real / du, error / std::abs(du)};
}

absl::StatusOr<std::vector<Perturbation>> Perturb(CheckContext& context) {
  Prober& prober = context.prober;
  RODASOLO_RETURN_IF_ERROR(prober.Begin());
  RODASOLO_RETURN_IF_ERROR(LowerWheels(prober, context.sinkage));
  const double z = context.sinkage;
  const double v = ProbeSpeed(context.options);
  const double depth_share = std::clamp(20 * AnswerError(context, false), 0.01, 0.3);
  const double share = std::clamp(20 * AnswerError(context, true), 0.01, 0.3);
  std::array<ProbeStep, kWheels> motions = {{{z}, {z}, {z, v, v}, {z, v, v}}};
  for (int i = 0; i < kRollingSteps; ++i) RODASOLO_RETURN_IF_ERROR(prober.Step(motions));

  // A plastic soil is soft on the way in and stiff on the way out, and may declare either.
  const size_t index = prober.trace().size();
  motions[0].sinkage += depth_share * z;
  motions[1].sinkage -= depth_share * z;
  motions[2].rim += share * v;
  motions[3].side += share * v;
  RODASOLO_RETURN_IF_ERROR(prober.Step(motions, /*one_query=*/true));

  motions[3].side = 0;
  for (int i = 0; i < 5; ++i) RODASOLO_RETURN_IF_ERROR(prober.Step(motions));
  motions[3].hub = motions[3].rim = (1 + share) * v;
  RODASOLO_RETURN_IF_ERROR(prober.Step(motions, /*one_query=*/true));
  return std::vector<Perturbation>{{kNormalAxis, 0, index},
                                   {kNormalAxis, 1, index},
                                   {kTractionAxis, 2, index},
                                   {kSideAxis, 3, index},
                                   {kResistanceAxis, 3, prober.trace().size() - 1}};
}

// Returns whether the slopes are right. One perturbation that agrees is enough.
bool CheckAxis(int axis, const std::vector<Slope>& slopes, CheckContext& context) {
  const double excess = axis == kNormalAxis ? kMaxError : kMaxShearExcess;
  const auto too_low = [](const Slope& s) { return s.real - s.error > kMaxError * s.declared; };
  const auto too_high = [&](const Slope& s) {
    return s.declared > excess * (std::abs(s.real) + s.error);
  };
  const bool low = std::ranges::all_of(slopes, too_low);
  if (slopes.empty() || (!low && !std::ranges::all_of(slopes, too_high))) return true;

  // The normal slope is shown as a stiffness, which is how authors think of it.
  const bool normal = axis == kNormalAxis;
  const auto shown = [&](double slope) {
    return normal ? Digits(slope / context.prober.dt()) + " N/m" : Digits(slope) + " N·s/m";
  };
  context.report.Fault(
      Topic::kSlopes,
      absl::StrCat("`response.", std::array{"normal", "traction", "resistance", "side"}[axis],
                   "` is far too ", low ? "soft" : "stiff", ": ",
                   normal ? "stiffness + damping / dt" : "damping + stiffness × dt", " is ",
                   shown(slopes[0].declared), ", but its force really changes by ",
                   shown(slopes[0].real), ". A rover would ",
                   low ? "shake." : "respond too slowly."),
      "Declare how the force changes at this state, in N/m and N·s/m. Or leave both slopes out, "
      "and the simulator estimates them.");
  return false;
}

}  // namespace

absl::Status CheckSlopes(CheckContext& context) {
  bool declares = false;
  for (const WheelResult& each : context.forward.trace.back()) {
    for (int axis = 0; axis < 4; ++axis) declares |= each.Declares(axis);
  }
  if (!declares) {
    context.report.Pass(Topic::kSlopes, "It declares none, and none is required.");
    return absl::OkStatus();
  }
  // A force that is wrong cannot match its slope.
  const auto faulty = [&](Topic topic) { return context.report.HasFault(topic); };
  if (context.follows_spin ||
      std::ranges::any_of(std::array{Topic::kTraction, Topic::kTorque, Topic::kResistance,
                                     Topic::kSide, Topic::kEnergy},
                          faulty)) {
    return absl::OkStatus();
  }
  RODASOLO_ASSIGN_OR_RETURN(const std::vector<Perturbation> changes, Perturb(context));
  bool correct = true;
  for (int axis = 0; axis < 4; ++axis) {
    std::vector<Slope> slopes;
    for (const Perturbation& change : changes) {
      if (change.axis == axis &&
          context.prober.trace()[change.index - 1][change.wheel].Declares(axis)) {
        slopes.push_back(SlopeAt(change, context));
      }
    }
    correct = CheckAxis(axis, slopes, context) && correct;
  }
  if (correct)
    context.report.Pass(Topic::kSlopes, "Those that it declares are near its real ones.");
  return absl::OkStatus();
}

}  // namespace rodasolo::check
