// The form in which a soil's answer enters the equations of motion.
//
// Soil is stiff at a rover's speeds, so an explicit force would overshoot. Each axis is therefore
// an implicit spring-damper, linearised about the soil's force f at the velocity u:
//   f(u') = f - c (u' - u) - k h u'
// where u' is the velocity after the substep h, c the damping and k the stiffness. With u' = u (and
// u = 0 if k > 0) it gives f, so the steady state is the soil's own.
#pragma once

#include <algorithm>
#include <array>

#include "coupling/contact_axes.h"

namespace rodasolo {

// That law as an impulse: clamp(impulse_at_target - slope · (u' - target), lower, upper).
// Impulses are N·s and velocities m/s, or N·m·s and rad/s.
struct ImpulseLaw {
  void SetLine(double dt, double force, double velocity, double stiffness, double damping) {
    impulse_at_target = dt * (force + damping * velocity);
    slope = dt * (damping + dt * stiffness);
  }

  void SetDeclaredLine(double dt, double force, double velocity, const AxisResponse& declared) {
    SetLine(dt, force, velocity, declared.stiffness.value_or(0), declared.damping.value_or(0));
  }

  // Changes the slope, and keeps the impulse at `velocity`.
  void Pivot(double velocity, double new_slope) {
    impulse_at_target += (new_slope - slope) * (velocity - target);
    slope = new_slope;
  }

  // Limits the slope, and keeps the steady-state impulse `steady`.
  void LimitSlope(double max_slope, double steady) {
    if (slope <= max_slope) return;
    impulse_at_target = std::lerp(steady, impulse_at_target, max_slope / slope);
    slope = max_slope;
  }

  double At(double velocity) const {
    return std::clamp(impulse_at_target - slope * (velocity - target), lower, upper);
  }

  double target = 0;
  double impulse_at_target = 0;
  double slope = 0;
  double lower = -kInfinity;
  double upper = kInfinity;
};

// The other piece of a bilinear law. It joins at `pivot`, and applies for u' outside [from, to].
struct Branch {
  double pivot = 0;
  double slope = 0;
  double from = -kInfinity;
  double to = kInfinity;
};

struct ContactLaw {
  ContactLaw(const WheelState& wheel, const ContactResult& contact) : axes(wheel, contact) {}
  explicit ContactLaw(const ContactAxes& contact_axes) : axes(contact_axes) {}

  // Switches to the other branch, at most once, if the solution's velocity lies there. If it
  // returns true, the caller solves again.
  bool SwitchBranch(int axis, double next_velocity) {
    Branch& branch = branches[axis];
    if (next_velocity >= branch.from && next_velocity <= branch.to) return false;
    laws[axis].Pivot(branch.pivot, branch.slope);
    branch = {};
    return true;
  }

  ContactAxes axes;
  std::array<ImpulseLaw, kAxes> laws;
  std::array<Branch, kAxes> branches;

  Vec3 point = Vec3::Zero();  // m, world frame; where a body's contact acts.

  // For the guards.
  double max_shear_ratio = 0;  // Of a force along the ground to the normal force.
  double max_moment_arm = 0;   // m; the same for a moment.
  double depth = 0;            // m; the sinkage, clamped to a plausible range.
  double max_lift_speed = 0;   // m/s.
  bool lift_limited = false;   // The normal law has become a constraint.
  GuardSet guards;             // Those that have acted.

  std::array<double, kAxes> impulse = {};  // What was applied. The caller fills it in.
};

// What all the contacts of a substep share.
struct Substep {
  double dt = 0;                 // s.
  double share = 1;              // Of the interval that step control is splitting.
  double gravity = 0;            // m/s²; above 0, since it only gives a scale.
  double max_slope = kInfinity;  // kg; a rigid constraint's. More would only lose precision.
  bool is_explicit = false;      // Forces are applied as returned.
  bool repays = true;            // Whether the impulse residual is fed back.
  bool has_inertia = true;       // False for a wheel that is lowered without momentum.
};

}  // namespace rodasolo
