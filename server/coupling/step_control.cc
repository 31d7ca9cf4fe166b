#include "coupling/step_control.h"
#include "coupling/tuning.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// A wheel's motion along the ground's normal.
struct Approach {
  Approach(const WheelState& wheel, const StepContext& context)
      : speed((wheel.ground->velocity - wheel.linear_velocity).dot(wheel.ground->normal)),
        acceleration(context.falling ? context.gravity * std::max(0.0, wheel.ground->normal.z())
                                     : 0),
        clearance(std::max(0.0, wheel.ground->gap)),
        depth(std::max(0.0, -wheel.ground->gap)),
        in_rut(context.falling && depth > kTuning.rut_depth * wheel.radius) {}

  // The integrator's travel in a substep h, d = h (v + a h), and its inverse.
  double Distance(double time) const { return time * (speed + acceleration * time); }
  double Time(double distance) const {
    return 2 * distance / (speed + std::sqrt(speed * speed + 4 * acceleration * distance));
  }

  double speed;         // m/s into the ground.
  double acceleration;  // m/s².
  double clearance;     // m.
  double depth;         // m.
  bool in_rut;          // It is falling inside a rut, whose depth is unknown.
};

// A wheel that is merely set down falls by g h² in its first step, and its speed stays below
// √(2 g z). Neither is an impact, within a margin of a quarter.
bool IsImpact(const Approach& approach, double radius, const StepContext& context, double max_dt) {
  constexpr double kMargin = 1.25;
  if (approach.in_rut) return true;
  // A body that is placed on the ground may start below it by a rounding error.
  constexpr double kMinDepth = 1e-9;  // m.
  if (approach.depth > kMinDepth &&
      Square(approach.speed) <= kMargin * 2 * context.gravity * approach.depth) {
    return false;
  }
  const double threshold = std::max({kTuning.impact_trigger * radius, approach.depth / 2,
                                     kMargin * context.gravity * Square(context.step)});
  return approach.Distance(max_dt) > approach.clearance + threshold;
}

}  // namespace

void SubstepBudget::Spend(double substep_share) {
  share = substep_share;
  debt = std::max(0.0, debt + 1 - 2 * share);
}

double LimitDepthError(const WheelState& wheel, const WheelCoupling& coupling,
                       const StepContext& context, double max_dt) {
  const Approach approach(wheel, context);
  const bool in_progress = context.budget.share < 1 && coupling.normal.landing;
  if (!in_progress && !IsImpact(approach, wheel.radius, context, max_dt)) return max_dt;

  const double braking =
      wheel.applied.force.dot(wheel.ground->normal) / wheel.carried_mass - context.gravity;
  if (wheel.carried_mass > 0 && braking > 0 && approach.depth > 0) {
    max_dt = std::min(max_dt, std::sqrt(2 * kTuning.impact_error * approach.depth / braking));
  }
  const double allowed =
      approach.clearance + std::max(kTuning.impact_depth * wheel.radius,
                                    approach.in_rut ? 0 : kTuning.impact_share * approach.depth);
  return approach.Distance(max_dt) > allowed ? approach.Time(allowed) : max_dt;
}

// ΔF is the jump in the command, or the force's recent rate of change times h.
double LimitSpeedError(const WheelState& wheel, const WheelCoupling& coupling, double torque_change,
                       const StepContext& context, double max_dt) {
  if (wheel.carried_mass <= 0) return max_dt;
  const Vec3 velocity = wheel.linear_velocity - wheel.ground->velocity;
  const double speed = velocity.cross(wheel.ground->normal).norm();
  const double impulse = 2 * wheel.carried_mass *
                         (kTuning.absolute_speed_error + kTuning.relative_speed_error * speed);
  const double min_dt =
      context.budget.debt < kTuning.max_debt ? 0 : std::min(max_dt, context.step / 2);
  const double jump = std::abs(torque_change) / wheel.radius;
  if (jump > 0) max_dt = std::min(max_dt, impulse / jump);
  if (coupling.force_rate > 0) max_dt = std::min(max_dt, std::sqrt(impulse / coupling.force_rate));
  return std::max(max_dt, min_dt);
}

double ResolveRipple(const WheelCoupling& coupling, double step, double max_dt) {
  return coupling.normal.Ripples() ? std::min(max_dt, step / 2) : max_dt;
}

}  // namespace rodasolo
