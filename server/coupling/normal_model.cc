#include "coupling/normal_model.h"
#include "coupling/tuning.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

using Slopes = SlopeEstimator<3>::Vector;

// m; the depth over which a normal force has built up. A force across a gap is the grousers'.
double SpringLength(double sinkage, const WheelState& wheel) {
  const double depth = sinkage > 0 ? sinkage : sinkage + wheel.grousers.height;
  return depth > 0 ? std::max(depth, 1e-7) : 0.01 * wheel.radius;
}

// The branch beyond the yield point, which the wheel reaches at `velocity`.
Branch BranchAt(double velocity, bool is_loading, double slope, const Substep& substep) {
  return {.pivot = velocity,
          .slope = std::min(slope, substep.max_slope),
          .from = is_loading ? -kInfinity : velocity,
          .to = is_loading ? velocity : kInfinity};
}

}  // namespace

void NormalModel::Update(const WheelState& wheel, const ContactResult& contact,
                         const ContactAxes& axes, double load, double applied,
                         const Substep& substep) {
  const double new_speed = -axes.velocity[kNormal];
  const double depth = std::max(0.0, *contact.sinkage);
  const double travel_speed = axes.TravelSpeed();
  const bool declared = contact.response.normal.HasSlopes();
  if (declared) {
    // The declared law predicted `applied`, so the difference is noise.
    if (load > 0 && force > 0) estimator.AddNoise(Square(load - applied), load);
  } else {
    Estimate(wheel, load, *contact.sinkage, new_speed, substep.dt);
    // A rolling wheel keeps meeting fresh soil. Half-way along its contact arc, the rim descends by
    // √(z / 2r) for each metre of travel, and the hub must rise faster than that to unload it.
    const double descent = substep.dt * travel_speed * std::sqrt(depth / (2 * wheel.radius));
    yield_depth = std::max(depth, yield_depth) - descent;
  }
  const RippleTest& test = declared ? kTuning.declared_ripple : kTuning.estimated_ripple;
  const bool is_noisy = load > 0 && estimator.noise_variance > Square(test.limit * load) &&
                        travel_speed >= test.min_speed * std::sqrt(substep.gravity * wheel.radius);
  ripple_time = std::clamp(ripple_time + (is_noisy ? 1 : -test.quiet_weight) * substep.dt, 0.0,
                           2 * kTuning.ripple_time);
  const double slow = kTuning.landed_speed * std::sqrt(substep.gravity * depth);
  constexpr double kMinLoad = 1e-9;  // N; a body that is placed on the ground may get less.
  if (load > kMinLoad && (new_speed <= slow || !substep.has_inertia)) landing = false;
  force = load;
  sinkage = depth;
  speed = new_speed;
}

void NormalModel::Estimate(const WheelState& wheel, double load, double new_sinkage,
                           double new_speed, double dt) {
  const double depth = std::max(0.0, new_sinkage);
  const double size = std::max(load, force);
  if (size == 0) {
    rut_depth = std::max(rut_depth, depth);
    return;
  }
  // A contact starts from the rut's floor, and from rest: the damper's force jumps at first touch.
  const double before = force > 0 ? sinkage : rut_depth;
  const double speed_change = load == 0 ? 0 : force > 0 ? new_speed - speed : new_speed;
  const double elastic = std::min(depth, yield_depth) - std::min(before, yield_depth);
  const Slopes motion(depth - before - elastic, elastic, speed_change);
  const double change = load - force;
  const double predicted = estimator.Predict(motion);
  if (load == 0) {
    // Contact was lost within the step, so this gives only a lower bound on the stiffness.
    rut_depth = predicted < change ? std::lerp(before, depth, change / predicted) : depth;
    if (predicted < change) return;
  }

  Slopes& slopes = estimator.slopes;
  const bool is_first = slopes[kUnloading] == 0;
  const double secant =
      size / SpringLength(force > 0 ? std::max(new_sinkage, sinkage) : new_sinkage, wheel);
  Slopes scale = slopes.max(secant);
  scale[kDamping] = std::max(slopes[kDamping], scale[kLoading] * dt);
  // Chatter on stiff ground looks like noise too. It is recognised by a change too large for
  // ripple, or by a force that has followed the motion for many answers in a row.
  const double direction = (scale * motion).sum();
  agreements = change * direction > 0 ? std::min(agreements + 1, kTuning.max_agreements + 1) : 0;
  const bool is_spring =
      std::abs(change) > kTuning.max_ripple * size || agreements > kTuning.max_agreements;
  const bool is_stiffer = is_spring && (change - predicted) * direction > 0;
  estimator.Update({motion, change, size, is_stiffer ? 0 : kTuning.normal_noise_weight},
                   {secant, secant, 0}, scale);

  if (landing && (new_speed > 0 || is_first)) {
    slopes[kUnloading] = kTuning.unloading_secants * secant;
  }
  // Enforce k_unload >= k_load, keeping whichever was just observed.
  if (depth > yield_depth) {
    slopes[kUnloading] = std::max(slopes[kUnloading], slopes[kLoading]);
  } else {
    slopes[kLoading] = std::min(slopes[kUnloading], slopes[kLoading]);
  }
  slopes = slopes.min(kTuning.max_secants * secant * Slopes(1, 1, dt));
}

void NormalModel::SetLaw(const WheelState& wheel, const ContactResult& contact, double share,
                         const Substep& substep, ContactLaw& law) const {
  const AxisResponse& declared = contact.response.normal;
  const Slopes slopes = share * estimator.slopes;
  const double dt = substep.dt;
  const double load = law.axes.force[kNormal];
  const double velocity = law.axes.velocity[kNormal];
  ImpulseLaw& line = law.laws[kNormal];
  line.lower = 0;
  line.upper = dt * std::max(0.0, declared.max_force);

  if (load <= 0) {
    // The spring acts once the gap has closed.
    const double stiffness = declared.stiffness.value_or(slopes[kUnloading]);
    const double gap = std::max(0.0, (declared.stiffness ? 0 : rut_depth) - *contact.sinkage);
    line.SetLine(dt, -stiffness * gap, 0, stiffness, 0);
    if (declared.stiffness) return;
    const double to_yield = std::max(rut_depth, yield_depth) - *contact.sinkage;
    law.branches[kNormal] = BranchAt(-to_yield / dt, false, slopes[kLoading] * dt * dt, substep);
    return;
  }
  if (declared.HasSlopes()) return line.SetDeclaredLine(dt, load, velocity, declared);

  const double damping = slopes[kDamping];
  const double spring_force = std::max(0.0, load - damping * std::max(0.0, -velocity));
  const double secant = spring_force / SpringLength(*contact.sinkage, wheel);
  double loading = std::max(kTuning.secant_margin * secant, slopes[kLoading]);
  const double unloading = std::max(loading, slopes[kUnloading]);
  if (landing) {
    // The term k h u' is numerical damping. It settles a bouncing rover, but would stop a landing
    // short, so a landing keeps only what stability needs.
    const double mass = share * wheel.carried_mass;
    loading = std::max(
        0.0, std::max(secant, slopes[kLoading]) - kTuning.explicit_stiffness * mass / (dt * dt));
  }
  const bool is_loading = sinkage >= yield_depth;
  line.SetLine(dt, load, velocity, is_loading ? loading : unloading, damping);
  law.branches[kNormal] =
      BranchAt((sinkage - yield_depth) / dt, is_loading,
               dt * (damping + dt * (is_loading ? unloading : loading)), substep);
}

}  // namespace rodasolo
