#include "coupling/shear_model.h"
#include "coupling/tuning.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// m/s or rad/s; the smallest speed for a secant, since a force need not vanish at zero slip.
double CreepSpeed(int axis, const ContactAxes& axes) {
  if (axis >= kTwist) return kTuning.min_turning_speed;
  if (axes.of_body) {
    return kTuning.creep_share * std::max(axes.TravelSpeed(), kTuning.min_rolling_speed);
  }
  const double hub = axes.velocity[kResistance];
  const double rim = hub - axes.velocity[kTraction];
  return kTuning.creep_share * std::max({std::abs(hub), std::abs(rim), kTuning.min_rolling_speed});
}

}  // namespace

void ShearModel::Update(int axis, const WheelState& wheel, const ContactAxes& axes, double new_grip,
                        bool continues) {
  using Damping = SlopeEstimator<1>::Vector;
  const double new_velocity = axes.velocity[axis];
  const double creep = CreepSpeed(axis, axes);
  const double typical = kTuning.prior_grip * MomentArm(axis, wheel);
  // Traction and side force may be zero at rest and still be stiff. The others may be absent.
  const bool is_friction =
      axis == kTraction || axis == (axes.of_body ? int{kBodySide} : int{kSide});
  const double prior =
      (is_friction ? typical : std::abs(new_grip)) / std::max(std::abs(new_velocity), creep);
  if (!continues) {
    estimator = {Damping(prior)};
    return;
  }
  double& damping = estimator.slopes[0];
  estimator.Update(
      {Damping(velocity - new_velocity), new_grip - grip, typical, kTuning.shear_noise_weight},
      Damping(prior), Damping(std::max(damping, prior)));
  // Away from rest, a steeper change of grip has another cause, such as sinking.
  const double slowest =
      velocity * new_velocity > 0 ? std::min(std::abs(velocity), std::abs(new_velocity)) : 0;
  damping = std::min(damping, kTuning.max_shear_secants * std::max(std::abs(new_grip), typical) /
                                  std::max(slowest, creep / kTuning.max_secants));
}

void ShearModel::SetLaw(int axis, const WheelState& wheel, double repayment, const Substep& substep,
                        ContactLaw& law) const {
  const double dt = substep.dt;
  const double load = law.axes.Load();
  const double answer = law.axes.force[axis];
  const double u = law.axes.velocity[axis];
  // Friction counts as resisting whatever its sign, since a soil may measure slip elsewhere than at
  // the rim. Rolling resistance counts only if it opposes the hub's travel.
  const bool resists = law.axes.of_body || axis != kResistance || answer * u < 0;
  // The repayment may cancel at most half of a resisting force, and is included in the secant. So
  // it never reverses a wheel, which would pump energy into a rocking rover.
  double f = answer + repayment;
  if (resists && answer * f < Square(answer) / 2) f = answer / 2;
  // A line with the secant's slope stops a resisting force at rest, and cannot overshoot it.
  const double secant =
      resists ? std::abs(f) / std::max(std::abs(u), CreepSpeed(axis, law.axes)) : 0;
  const double damping = std::max(kTuning.min_shear_secants * secant, load * estimator.slopes[0]);
  ImpulseLaw& line = law.laws[axis];
  line.SetLine(dt, f, u, 0, damping);
  if (damping < secant) {
    const auto [from, to] = std::minmax({u / kTuning.slope_range, u * kTuning.slope_range});
    law.branches[axis] = {u, std::min(dt * secant, substep.max_slope), from, to};
  }

  const double bound =
      dt * (std::abs(answer) + kTuning.trust_region * MomentArm(axis, wheel) * load);
  const double lower = std::clamp(-bound, line.lower, line.upper);
  line.upper = std::clamp(bound, line.lower, line.upper);
  line.lower = lower;
}

}  // namespace rodasolo
