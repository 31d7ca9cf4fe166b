// The coupling's tuning constants, each with its reason. docs/boundary.md gives the resulting
// accuracy, which tests/sim/accuracy_test.cc and grid_soil_test.cc check.
#pragma once

namespace rodasolo {

struct RippleTest {
  double limit = 0;         // The noise's standard deviation, as a share of the normal force.
  double quiet_weight = 0;  // A second below the limit cancels this many above it.
  double min_speed = 0;     // Of √(g r); a wheel that travels more slowly counts as quiet.
};

struct CouplingTuning {
  // --- The slope estimator.

  // A move corrects a slope by half of the error once its predicted effect is 5 standard deviations
  // of the noise. With less, the wheel's own response to ripple is taken for stiffness.
  double normal_noise_weight = 25;
  // The same along the ground, at 2 standard deviations. A slope that is too steep costs little
  // there, since the residual is repaid quickly, and dry friction must be learned in a few steps.
  double shear_noise_weight = 4;
  // The share of the noise's variance that each answer keeps, which gives a memory of 5 answers.
  double noise_memory = 0.8;
  // The noise's standard deviation, as a share of the force, is taken to lie between these. The
  // upper one is about that of 30% ripple, and the lower one keeps rounding errors out.
  double min_noise = 1e-5;
  double max_noise = 0.15;
  // A normal force that changes by this share of itself has met or left something stiff. Ripple of
  // 30% changes it by 0.46 at most, and SCM's on a 4 cm grid seldom by more than 0.7.
  double max_ripple = 0.7;
  // So has one that follows the motion for more consecutive answers than this. Noise does so once
  // in 1,000 answers, and ripple only within 8% of the substeps' Nyquist frequency.
  double max_agreements = 24;
  // The share of the way to its prior that a slope moves with each answer that is only noise. At
  // 0.05, SCM's ripple still inflates the stiffness; at 0.2, a hard layer under soft soil chatters.
  double forgetting = 0.1;
  // The maximum slope, in secants from zero depth or from the creep speed. SCM at 4e7 Pa/m unloads
  // with about 60 secants of dry sand.
  double max_secants = 1000;

  // --- The normal force.

  // The minimum stiffness, in secants F / z. It covers F ∝ z², and is stable up to F ∝ z⁴, since an
  // implicit spring needs half of the true stiffness.
  double secant_margin = 2;
  // Until a wheel has risen, the soil is assumed to unload this stiffly, in secants. If it is
  // elastic, the wheel waits one step at its deepest. If it is stiffer, a hop adds 1% of depth.
  double unloading_secants = 100;
  // A landing treats stiffness up to this multiple of m/h² explicitly. That is stable up to 4 for a
  // point mass, and a rover that lands on one corner has about a quarter of its mass there.
  double explicit_stiffness = 0.5;
  // A landing ends at this share of √(g z); the remaining speed adds 0.1% to the depth.
  double landed_speed = 0.05;
  // The clearance, in radii, at which a wheel's estimates are reset. Below it they are kept, or
  // else a micrometre's hop on stiff soil would cost a whole step of free fall.
  double max_hop = 0.02;

  // --- The tangential forces.

  // The prior: traction and side force reach this share of the normal force at the creep speed. Few
  // soils grip less.
  double prior_grip = 0.25;
  // The creep speed, as a share of the rolling speed. Traction builds up over about 5% of slip.
  double creep_share = 0.05;
  double min_rolling_speed = 1e-3;  // m/s; a floor on the rolling speed.
  double min_turning_speed = 0.05;  // rad/s; the creep speed of a moment.
  // A slope lies between these multiples of the secant from rest. A force that saturates has a
  // slope below that secant; the margin of 4 is for one that does not, and the floor keeps a light
  // wheel from running away on an estimate of zero.
  double min_shear_secants = 0.25;
  double max_shear_secants = 4;
  // A slope below the secant holds until the speed has changed by this factor.
  double slope_range = 2;
  // How far a force may exceed the soil's answer, relative to the normal force. A secant from near
  // rest is steep, and would grip a suddenly spun or locked wheel far harder than any soil.
  double trust_region = 0.5;

  // --- A body's tilt.

  // The stiffness that is made implicit, over the estimate. Half of the true one is stable.
  double tilt_margin = 2;
  // The share of the stiffness that each answer keeps. A rocking body loads the soil and unloads it
  // in turn, and the stiffer of the two must be remembered.
  double tilt_memory = 0.9;

  // --- The impulse residual.

  // The share of it that is repaid in a step. Repaying a share b keeps a line stable while the true
  // slope is below 4 / (2 + b) of the line's. The normal's is slower, so that it leaves the damping
  // of a bounce, which lasts about 10 steps.
  double normal_repayment = 0.1;
  double shear_repayment = 0.25;
  // The maximum repayment in a short substep, relative to the normal force.
  double max_repayment = 0.3;
  // The maximum residual, in steps' worth of the wheel's weight.
  double max_residual = 4;
  // s over which the reported residual is averaged, and s for which it must stay above the limit.
  // That is three windows, one more than a single jolt can reach.
  double residual_window = 0.5;
  double residual_persistence = 1.5;
  // Relative to the wheel's weight; the error in sinkage and torque that the boundary promises.
  double residual_limit = 0.03;

  // --- Step control.

  // An impact is a step that would take a wheel this many radii into the soil, or more.
  double impact_trigger = 0.02;
  // During one, a substep sinks by at most this share of the depth, or this many radii if that is
  // more, and errs in position by at most `impact_error` of the depth. A landing then takes 40 to
  // 50 substeps, and its depth is within 1% of the limit for finer ones.
  double impact_share = 0.125;
  double impact_depth = 0.005;
  double impact_error = 0.002;
  // A flat body may sink by less than it falls in a step, so its landing is resolved as that of a
  // wheel of this share of its size.
  double landing_scale = 0.05;
  // The sinkage, in radii, beyond which an unloaded wheel counts as inside a rut.
  double rut_depth = 0.05;
  // The error in speed that a substep may add under torque control: a share of the speed, and m/s.
  // At twice these, a torque that is reversed at speed ends 7% of its way off.
  double relative_speed_error = 1.5e-3;
  double absolute_speed_error = 5e-5;
  // The share of the force's rate of change that each substep keeps, so that substeps grow by at
  // most a fifth each.
  double force_rate_memory = 0.7;
  // Ripple halves the step. A grid's ripple makes a wheel bounce at 10 to 25 Hz, which 60 steps a
  // second do not resolve, and the bounce deepens the rut.
  RippleTest estimated_ripple = {.limit = 0.02, .quiet_weight = 0.5};
  // Declared slopes are not fitted to the answers, so rough terrain looks like ripple under them.
  // It comes and goes, whereas particles or a grid ripple for as long as the wheel travels.
  RippleTest declared_ripple = {.limit = 0.06, .quiet_weight = 15, .min_speed = 0.01};
  // s that ripple must last; longer than a set-down on smooth soil.
  double ripple_time = 0.3;
  // The maximum SubstepBudget::debt. A start that barely moves a rover needs 400.
  double max_debt = 512;

  // --- The guards.

  // The maximum ratio of tangential to normal force. A locked wheel in sand reaches 2.
  double max_shear = 3;
  // How far, in radii, a soil's surface may lie above the terrain, as a berm does.
  double max_bed_height = 0.5;
  // How far inside a heap, in radii of a body, its reported sinkage is believed. That only sets how
  // fast it may be pushed out, which is 0.4 m/s for a belly.
  double max_heap_depth = 0.05;
  // The maximum force on a body, in weights of its island. Stopping it from 100 m/s in a step of
  // 1/60 s takes 600.
  double max_body_force = 1000;
  // How high, in radii, a falsely reported ground velocity could throw a wheel.
  double rising_margin = 0.05;
  // The share of a loss of energy that the soil may give back, if a guard caused it or the solve
  // did not converge. The balance is only first-order accurate in such a step.
  double uncertain_credit = 0.8;
};

inline constexpr CouplingTuning kTuning;

}  // namespace rodasolo
